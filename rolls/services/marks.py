"""Fumble marks: after a fumble, a task cannot be tried again until something changes."""

from typing import NamedTuple, Protocol

import orjson
from django.shortcuts import get_object_or_404

from campaigns.log.format import TABLE
from campaigns.log.pen import Pen
from campaigns.models import Campaign, Entry, Role
from characters.access import own_character
from characters.models import Character
from common import db
from common.errors import Conflict
from common.text import fold
from rolls.models import Mark

CHANGES = ("New position", "Got help", "Did research")
_MARKS = (
    'SELECT m.character_id, m."row", m.seq, e.words_text FROM rolls_mark m '
    "JOIN characters_character c ON c.id = m.character_id "
    "JOIN campaigns_entry e ON e.campaign_id = c.campaign_id AND e.seq = m.task_seq "
    "WHERE {} = %s ORDER BY m.seq"
)


class Fumble(NamedTuple):
    character_id: int
    row: str
    seq: int
    task: str


class NothingChanged(Conflict):
    def __init__(self, task: str) -> None:
        super().__init__(
            f"“{task}” was fumbled. Say what has changed since, to try it again.", field="changed"
        )
        self.task = task


def fumbles(campaign: Campaign, character: Character | None = None) -> list[Fumble]:
    """One character's open fumbles, or everyone's."""
    if not campaign.fumble_marks:
        return []
    column, pk = ("c.id", character.pk) if character else ("c.campaign_id", campaign.pk)
    return [
        Fumble(character_id, row, seq, orjson.loads(words or "{}").get("task", ""))
        for character_id, row, seq, words in db.run(_MARKS.format(column), pk)
    ]


def answered_by(campaign: Campaign, character: Character, row: str, task: str) -> list[Fumble]:
    """The marks that a roll of this row at this task would settle: its own, and bare reminders."""
    same = ("", fold(task))
    return [mark for mark in fumbles(campaign, character) if mark.row == row and fold(mark.task) in same]


def remove(character_id: int, seqs: list[int]) -> None:
    if seqs:
        Mark.objects.filter(character_id=character_id, seq__in=seqs).delete()


class Naming(Protocol):
    """An entry whose words name a task."""

    @property
    def seq(self) -> int: ...

    @property
    def audience(self) -> str: ...


def leave(campaign: Campaign, character: Character, entry: Entry, *, named_in: Naming) -> None:
    if campaign.fumble_marks and entry.outcome == "fumble" and entry.audience == TABLE:
        row = entry.raw_facts.get("row", "")
        task_seq = named_in.seq if named_in.audience == TABLE else entry.seq  # Everyone reads a mark.
        db.insert(Mark(character_id=character.pk, row=row, seq=entry.seq, task_seq=task_seq))


def clear_mark(pen: Pen, *, character: str, seq: int) -> None:
    pen.require(Role.GM)
    marked = own_character(pen.seat, character)
    get_object_or_404(marked.marks, seq=seq).delete()
    pen.append("sheet.unmark", {**marked.named, "fumble": seq}, audience=marked.audience)
