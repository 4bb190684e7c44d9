"""What the table's templates ask for: the Ask card, and whom the box can write as and to."""

from typing import NamedTuple

from characters.models import Character
from common.text import fold
from rolls.audiences import EVERYONE, SELF_AND_GMS
from rolls.services.marks import CHANGES
from story.drafts import NARRATOR
from story.people import hearers_of
from table import aim_card
from table.ask_card import ask_card
from table.context import Table

# The newest. Any other NPC is offered in the scene, and beside its own sheet.
MOST_NPCS = 100


class Choices(NamedTuple):
    speaker: str  # Until its reader chooses.
    speakers: list[tuple[str, str, bool]]  # With whether each is hidden.
    hearers: list[tuple[str, str]]
    changes: tuple[str, ...] = CHANGES


def box_choices(table: Table) -> Choices:
    """Return whom the reader can write as, and to."""
    seat = table.seat
    cast = [each for each in (table.character, *table.party) if each and each.seat_id == seat.pk]
    hearers = [(EVERYONE, "To everyone"), (SELF_AND_GMS, "To the GMs")]
    if seat.is_gm:
        npcs = Character.objects.visible_to(seat).filter(seat=None, retired=False, extra=False)
        newest = npcs.only("key", "name", "hidden", "seat", "retired").order_by("-pk")[:MOST_NPCS]
        at_hand = [table.character, *(member.character for member in table.cast)]
        cast += [each for each in at_hand if each and not each.seat_id]
        cast += sorted(newest, key=lambda each: fold(each.name))
        hearers += [(key, f"To {name}") for key, name in hearers_of(seat).items()]
    speakers = {NARRATOR: ("As the GM", False)} if seat.is_gm else {}
    for each in cast:
        if not each.retired:
            speakers[each.key] = (f"As {each.name}{' (hidden)' if each.hidden else ''}", each.hidden)
    speakers[""] = ("Out of character", False)
    speaker = table.named if table.named and table.named in speakers else next(iter(speakers))
    return Choices(speaker, [(key, *rest) for key, rest in speakers.items()], hearers)


GLOBALS = {"aim_actors": aim_card.actors, "ask_card": ask_card, "box_choices": box_choices}
