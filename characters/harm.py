"""Whether a character is well, hurt or down, which their first tracker that counts down says."""

from collections.abc import Iterable, Sequence

from django.db.models import QuerySet

from campaigns.log.lookups import fact_is
from campaigns.models import Entry
from characters.kinds import RowEdited
from characters.models import TRACKER, Character, Row

WELL, HURT, DOWN = ("well", "hurt", "down")


def vital(rows: Iterable[Row]) -> Row | None:
    """A character's first tracker with a maximum. It passes over one that began at 0, such as Stress 0/6."""
    return next((row for row in rows if row.kind == TRACKER and row.maximum and not row.counts_up), None)


def harm_of(characters: Sequence[Character]) -> dict[int, str]:
    """`WELL`, `HURT` or `DOWN` for each character's id, in one query."""
    bars: dict[int, list[Row]] = {character.pk: [] for character in characters}
    for row in Row.objects.filter(character__in=characters, kind=TRACKER):
        bars[row.character_id].append(row)
    return {character: _harm(vital(rows)) for character, rows in bars.items()}


def _harm(tracker: Row | None) -> str:
    if tracker is None:
        return WELL
    value = int(tracker.value)
    return DOWN if value <= 0 else HURT if value < int(tracker.maximum) else WELL


def find_counting_up(characters: QuerySet[Character]) -> None:
    """Reads from the log which trackers began at 0, for sheets from 1.0 and 2.0, which did not keep that."""
    for row in Row.objects.filter(character__in=characters, kind=TRACKER).select_related("character"):
        owner = row.character
        edits = Entry.objects.filter(campaign_id=owner.campaign_id, character=owner.key, kind=RowEdited.kind)
        edits = edits.filter(fact_is(RowEdited, "row", row.key), fact_is(RowEdited, "field", "value"))
        began, then = row.value, ""
        if first := edits.order_by("seq").first():
            edit = first.facts_as(RowEdited)
            began, then = ((value or "").partition("/")[0] for value in (edit.before, edit.after))
        # One that was filled in one go was only being written down.
        counts_up = (began == "0" or began.startswith("-")) and not (then and then == row.maximum)
        Row.objects.filter(pk=row.pk).update(counts_up=counts_up)
