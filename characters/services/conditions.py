"""Conditions: putting one on a character, and the campaign's list of those to offer again."""

from collections.abc import Sequence

from django.db.models import Q

from campaigns.log.format import GMS, TABLE
from campaigns.log.pen import Pen
from campaigns.models import Role, Seat
from characters.access import own_character
from characters.effect_kinds import ConditionForgotten, ConditionRemembered, ConditionsEnded, Ended
from characters.effects import Effect, clean_effect
from characters.kinds import RowRemoved
from characters.models import CONDITION, Character, Condition, Removal, Row
from characters.services import advances, removals, rows
from characters.services.characters import logged, new_row
from characters.sheets import MAX_ROWS, Line, clean_line, line_of
from common import text
from common.db import get_or_missing
from common.errors import Conflict, Refused

MAX_REMEMBERED = 60
# Offered until a campaign has its own of that name: the steps or pips, and whether it ends with the scene.
USUAL = {"Wounded": (-1, False), "Shaken": (-1, True), "Inspired": (1, True)}


def _line(condition: Condition) -> Line:
    """One of the campaign's conditions as a line to put on a sheet."""
    line = Line(CONDITION, condition.name, "", effect=condition.effect)
    return line._replace(ends_with_scene=condition.ends_with_scene)


def offered(seat: Seat) -> dict[str, Line]:
    """The conditions that this seat can pick from, by the key of each name."""
    campaign = seat.campaign
    usual = {}
    for name, (by, ends) in USUAL.items():
        effect = Effect(by if campaign.has_abilities else 0, by if campaign.has_attributes else 0)
        usual[text.name_key(name)] = Line(CONDITION, name, "", effect=effect, ends_with_scene=ends)
    return usual | {each.name_key: _line(each) for each in Condition.objects.visible_to(seat)}


def apply_offered(pen: Pen, *, character: str, name: str) -> None:
    """Puts a condition from the list on a character. One who has it already stays as they are."""
    owner = own_character(pen.seat, character)
    key = text.name_key(text.clean(name, field="name", required=True))
    if key not in offered(pen.seat):
        raise Refused(f"“{name}” is no longer on the list of conditions.")
    inflict(pen, owner, name)


def inflict(pen: Pen, owner: Character, name: str) -> None:
    """Puts a condition on a character who lacks it, with its effect if it is on the list.

    The caller has checked that this may be done.
    """
    key = text.name_key(name)
    if owner.rows.filter(kind=CONDITION, name_key=key).exists():
        return
    line = offered(pen.seat).get(key) or clean_line(CONDITION, name)
    advances.check_effect(pen.seat, None, line)
    row = new_row(owner, line, MAX_ROWS)
    rows.insert(owner, row)
    rows.log_added(pen, owner, row)
    if pen.seat.is_gm and not owner.hidden:
        pen.campaign.conditions.filter(name_key=key).update(secret=False)


def lift(pen: Pen, owner: Character, row: Row) -> None:
    """Takes a condition off a character, with no Undo. The caller has checked that this may be done."""
    rows.log(pen, RowRemoved, owner, row, before=logged(line_of(row)))
    row.delete()


def apply_new(pen: Pen, *, character: str, line: Line) -> None:
    """Puts a newly typed condition on a character, and remembers it to offer again."""
    rows.add_row(pen, character=character, line=line)
    _remember(pen, line, secret=own_character(pen.seat, character).hidden)


def _remember(pen: Pen, line: Line, *, secret: bool) -> None:
    """Saves a condition in the campaign's list, if there is room.

    What the table is offered changes only for what the table saw, and only a GM rewrites it.
    """
    known = pen.campaign.conditions
    key = text.name_key(line.name)
    found = known.filter(name_key=key).first()
    if found and not found.secret:
        if secret or not pen.seat.is_gm:
            return
    elif known.filter(secret=secret).exclude(name_key=key).count() >= MAX_REMEMBERED:
        return
    condition = found or Condition(campaign=pen.campaign, name_key=key)
    condition.name = line.name
    condition.effect = line.effect
    condition.ends_with_scene = line.ends_with_scene
    condition.secret = secret
    condition.save()


def forget(pen: Pen, *, name: str) -> None:
    """Takes a condition off the campaign's list. Characters who have it keep it."""
    pen.require(Role.GM)
    key = text.name_key(text.clean(name, field="name", required=True))
    condition = get_or_missing(pen.campaign.conditions, name_key=key)
    condition.delete()
    pen.append(
        ConditionForgotten(condition=logged(_line(condition))), audience=GMS if condition.secret else TABLE
    )


def remember_again(pen: Pen, *, seq: int) -> None:
    """Undoes the entry that forgot a condition."""
    pen.require(Role.GM)
    entry = get_or_missing(pen.campaign.entries, seq=seq, kind=ConditionForgotten.kind)
    was = entry.facts_as(ConditionForgotten).condition
    if pen.campaign.conditions.filter(name_key=text.name_key(was.name)).exists():
        raise Conflict(f"{was.name} is on the list again already.")
    effect = clean_effect(**was.effect.model_dump()) if was.effect else None
    line = clean_line(CONDITION, was.name, effect=effect, ends_with_scene=was.ends_with_scene)
    _remember(pen, line, secret=entry.audience != TABLE)
    pen.append(ConditionRemembered(condition=was), audience=entry.audience)


def end_with_scene(pen: Pen, *, npcs: Sequence[Character] = ()) -> None:
    """Lifts the conditions that last only for the scene from these NPCs and every player's character.

    Each is kept for Undo. Any other NPC's are for a scene that is yet to come.
    """
    were_there = Q(character__seat__isnull=False) | Q(character__in=npcs)
    ending = Row.objects.filter(were_there, character__campaign=pen.campaign, ends_with_scene=True)
    by_audience: dict[str, list[Row]] = {}
    for row in ending.select_related("character").order_by("character", "position"):
        by_audience.setdefault(row.character.audience, []).append(row)
    for audience, lifted in by_audience.items():
        ended = [Ended(**row.character.named, condition=row.name) for row in lifted]
        pen.append(ConditionsEnded(ended=ended), audience=audience)
        for row in lifted:
            removals.keep(pen, row.character, row=rows.as_kept(row.character, row), value=row.value, spent=0)
    if by_audience:
        ending.delete()


def restore_ended(pen: Pen, *, first: int, last: int) -> None:
    """Puts back the conditions that this seat's entries between two seqs lifted, unless they are back."""
    pen.require(Role.GM)
    kept = Removal.objects.filter(seat=pen.seat, seq__range=(first, last), character__retired=False)
    for removal in kept.exclude(row=None).select_related("character").order_by("pk"):
        line = Line(*(removal.row or {})["line"])
        on_sheet = removal.character.rows.filter(kind=line.kind, name_key=text.name_key(line.name))
        if line.kind == CONDITION and not on_sheet.exists():
            rows.restore_row(pen, removal.character, removal)
            removal.delete()
