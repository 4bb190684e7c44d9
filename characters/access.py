"""A hidden NPC is a 404 to all but the GMs, exactly like one that does not exist."""

from django.http import Http404

from campaigns.models import Seat
from characters.models import Character, Row
from common.errors import Conflict, Forbidden


def character_for(seat: Seat, key: str) -> Character:
    if key.isalnum() and (character := Character.objects.visible_to(seat).filter(key=key).first()):
        return character
    raise Http404("There is no such character.")


def controls(seat: Seat, character: Character) -> bool:
    """Whether this seat edits and rolls for the character."""
    return seat.is_gm or (character.seat_id == seat.pk and seat.role != "spectator")


def may_play(seat: Seat, character: Character) -> bool:
    return controls(seat, character) and not character.retired and not seat.campaign.archived


def own_character(seat: Seat, key: str, *, even_retired: bool = False) -> Character:
    character = character_for(seat, key)
    if not controls(seat, character):
        raise Forbidden(f"Only {character.name}’s player and the GMs can do that.")
    if character.retired and not even_retired:
        raise Conflict(f"{character.name} is retired. Bring them back first.")
    return character


def rows_of(character: Character) -> list[Row]:
    return list(character.rows.all())


def row_of(character: Character, key: str) -> Row:
    if key.isalnum() and (row := character.rows.filter(key=key).first()):
        return row
    raise Http404("That row is no longer on the sheet.")
