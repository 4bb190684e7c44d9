"""Fumble marks: after a fumble, a task cannot be tried again until something changes."""

from typing import NamedTuple

from django.db.models import QuerySet

from campaigns.log.format import TABLE
from campaigns.log.lookups import fact_is, has_fact
from campaigns.log.pen import Pen
from campaigns.models import Campaign, Entry, Role
from characters.access import own_character
from characters.models import ABILITY, Character, Row
from common.db import get_or_missing
from common.errors import Conflict
from common.text import name_key
from rolls.aim_kinds import Helped
from rolls.kinds import MarkCleared, Rolled, Throw
from rolls.models import Mark
from rolls.services.judgings import first_seq, judgings

CHANGES = ("New position", "Got help", "Did research")


class Fumble(NamedTuple):
    """An open fumble mark, with its task read from the log."""

    character_id: int
    row: str
    seq: int
    task: str
    rating: str  # Its name. Abilities that are not on the sheet have no row to tell them apart.

    def is_on(self, row: Row) -> bool:
        """Whether the mark is on this row. An unlisted ability with no name matches any unlisted one."""
        if self.row or row.key:
            return self.row == row.key
        return not (self.rating and row.name) or name_key(self.rating) == name_key(row.name)


class NothingChanged(Conflict):
    """The roll may be another try at one of these fumbled tasks."""

    def __init__(self, tasks: list[str]) -> None:
        message = f"“{tasks[-1]}” was fumbled. Say what has changed since, to try it again."
        super().__init__(message, field="changed")
        self.tasks = tasks


def fumbles(campaign: Campaign, character: Character | None = None, row: Row | None = None) -> list[Fumble]:
    """Read the open fumbles of a campaign, of one character, or of one of its rows."""
    if not campaign.fumble_marks:
        return []
    if character is None:
        found = Mark.objects.filter(character__campaign=campaign)
    elif row is None:
        found = Mark.objects.filter(character_id=character.pk)
    else:
        found = Mark.objects.filter(character_id=character.pk, row=row.key)
    if not (marks := sorted(found, key=lambda mark: mark.seq)):
        return []
    seqs = {mark.task_seq for mark in marks} | {mark.seq for mark in marks if not mark.row}
    entries = {entry.seq: entry for entry in campaign.entries.filter(seq__in=seqs)}
    return [
        Fumble(
            mark.character_id,
            mark.row,
            mark.seq,
            task=entries[mark.task_seq].words.get("task", ""),
            rating="" if mark.row else entries[mark.seq].facts_as(Throw).rating or "",
        )
        for mark in marks
    ]


def leave(campaign: Campaign, character: Character, entry: Entry) -> None:
    """Marks the row, if this roll or re-judging is a fumble that the whole table saw."""
    if not (campaign.fumble_marks and entry.outcome == "fumble" and entry.audience == TABLE):
        return
    facts = entry.facts_as(Throw)
    if facts.rating is None:  # Dice from an item's text.
        return
    task_seq = first_seq(entry)
    # Everyone reads a mark, so it cannot take its task from a hidden call.
    if facts.call and campaign.entries.filter(seq=facts.call, audience=TABLE).exists():
        task_seq = facts.call
    row = facts.row
    if facts.rating and not row:  # A roll from a closed sheet does not say whether the ability is on it.
        named = character.rows.filter(kind=ABILITY, name_key=name_key(facts.rating))
        row = named.values_list("key", flat=True).first() or ""
    character.marks.create(row=row, seq=entry.seq, task_seq=task_seq)


def follow_correction(campaign: Campaign, character: Character, corrected: Entry) -> None:
    """Puts right the mark of a roll that was just voided or re-judged, and the marks that it had cleared."""
    character.marks.filter(seq=corrected.seq).delete()
    to_review = [corrected.seq]
    while to_review:
        judged = judgings(campaign, to_review.pop())
        if judged[-1].voided:
            to_review += _cleared_by(judged[0])
        elif not (character.marks.filter(seq=judged[-1].seq).exists() or _is_cleared(campaign, judged)):
            leave(campaign, character, judged[-1])


def _cleared_by(entry: Entry) -> list[int]:
    """The fumbles whose marks an entry took away. A roll made in secret takes none."""
    if isinstance(entry.facts, MarkCleared):
        return [entry.facts.fumble]
    if isinstance(entry.facts, Helped):
        return entry.facts.fumbles
    made_openly = entry.audience == TABLE and not entry.revealed
    return entry.facts_as(Rolled).fumbles_answered if made_openly else []


def _mentioning(campaign: Campaign, fumble: Entry) -> QuerySet[Entry]:
    """Find the few later entries that may have cleared this fumble's mark."""
    later = campaign.entries.filter(character=fumble.character, seq__gt=fumble.seq)
    cleared = fact_is(MarkCleared, "fumble", fumble.seq) | has_fact(Helped, "fumbles")
    retried = fact_is(Rolled, "after_fumble", fumble.seq) | has_fact(Rolled, "also_after")
    return later.filter(cleared | retried, kind__in=[Rolled.kind, MarkCleared.kind, Helped.kind])


def _is_cleared(campaign: Campaign, judged: list[Entry]) -> bool:
    """Whether a GM, a friend or a roll that stands cleared this fumble, or cleared a voided retry of it."""
    fumbled = list(judged)
    while fumbled:
        fumble = fumbled.pop()
        for entry in _mentioning(campaign, fumble) if fumble.outcome == "fumble" else ():
            if fumble.seq not in _cleared_by(entry):
                continue
            retry = judgings(campaign, entry.seq)
            if not retry[-1].voided:
                return True
            fumbled += retry
    return False


def clear_mark(pen: Pen, *, character: str, seq: int) -> None:
    """Remove the mark that a fumble left on a character, and log it. Only a GM can."""
    pen.require(Role.GM)
    marked = own_character(pen.seat, character)
    get_or_missing(marked.marks, seq=seq).delete()
    cleared = MarkCleared(character=marked.key, character_name=marked.name, fumble=seq)
    pen.append(cleared, audience=marked.sheet_audience)
