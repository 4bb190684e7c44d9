"""Finding a table in a note for one reader, by drawing only the passage that holds it."""

import re
from collections.abc import Iterable, Sequence
from hashlib import sha256
from itertools import groupby
from typing import NamedTuple

from campaigns.access import anyone_in
from campaigns.log.format import TABLE
from campaigns.models import Seat
from common.markdown.outline import anchor_of, part_of
from common.text import fold
from world.models import Note
from world.prose import prose
from world.tables.lines import Offer, Table
from world.tables.passages import WHOLE, filing_of, passages
from world.tables.ranges import dice_in
from world.tables.reading import Drawn, tables_in

# The most that one search draws.
MAX_PASSAGES = 12
# The most for each note that is searched as a name is typed.
MAX_NEAR = 3
# The lines that may name a table: headings, and the first rows of tables.
_NAMING = re.compile(r"^[ >]*#.*|^.*+(?=\n[ >|:]*-)", re.MULTILINE)


class Part(NamedTuple):
    """A note's key, and perhaps what a link would have after its `#`: a heading or `^block`."""

    note: str
    within: str = ""


class Found(NamedTuple):
    """A table, in the passage of its note that was drawn for `reader`."""

    note: Note
    reader: Seat
    passage: str
    drawn: Drawn

    @property
    def table(self) -> Table:
        return self.drawn.table

    @property
    def name(self) -> str:
        return self.drawn.name or self.note.title

    @property
    def rank(self) -> tuple[bool, int]:
        """Sorts an open table before a secret one, and then one with a button before the rest."""
        return self.drawn.secret, -offer_of(self.note, self.drawn)

    @property
    def is_open(self) -> bool:
        return is_open(self.note, self.drawn)


def is_open(note: Note, drawn: Drawn) -> bool:
    """Whether everyone may read a table: its note is shared with all, and it is not secret."""
    return note.audience == TABLE and not drawn.secret


def offer_of(note: Note, drawn: Drawn) -> Offer:
    """How a table is offered, given that its note's title, tags or folder may say that it rolls."""
    if drawn.table.offer is Offer.QUIET and (
        filing_of(note.tags, note.path).as_tables or dice_in(note.title)
    ):
        return Offer.BUTTON
    return drawn.table.offer


def digest_of(note: Note, drawn: Drawn) -> str:
    """A hash of what a table's reader saw, so that one that has changed or been hidden is not rolled.

    What follows its hyphen tells equal tables apart by what stands above them, which an embed may lack.
    """
    own = sha256(repr((drawn.words, drawn.secret, is_open(note, drawn))).encode())
    above = sha256(repr((drawn.heading, drawn.table.dice)).encode())
    return f"{own.hexdigest()[:16]}-{above.hexdigest()[:6]}"


def rolling_parts(seat: Seat, parts: Iterable[Part]) -> set[Part]:
    """Those of these parts that hold a table with a Roll button, in one query that reads no note's text."""
    parts = set(parts)
    notes = Note.objects.visible_to(seat).filter(key__in={part.note for part in parts})
    rolls = dict(notes.values_list("key", "gm_rolls" if seat.is_gm else "rolls"))
    return {
        part
        for part in parts
        if f" {anchor_of(part.within) if part.within else WHOLE} " in rolls.get(part.note, "")
    }


def _tables(note: Note, reader: Seat, passage: str, *, aloud: bool = False) -> list[Found]:
    """Draw a passage, and return its tables, less those of the notes that it embeds."""
    html = prose(passage, reader, note, offers=False, aloud=aloud)
    return [Found(note, reader, passage, drawn) for drawn in tables_in(html) if not drawn.embedded]


def _likeliest(text: str, clues: Sequence[str]) -> list[list[str]]:
    """The few passages that are worth drawing, grouped by how many of the clues they hold, most first."""
    scored = sorted(
        ((sum(clue in each for clue in clues), each) for each in passages(text)), key=lambda s: -s[0]
    )
    return [[each for _, each in group] for _, group in groupby(scored[:MAX_PASSAGES], lambda s: s[0])]


def table_by_digest(note: Note, reader: Seat, digest: str, clues: Sequence[str]) -> Found | None:
    """Find the table that a page showed, or else one with the same lines under another heading."""
    for group in _likeliest(note.text_for(reader), clues):
        equal = []
        for found in (found for passage in group for found in _tables(note, reader, passage)):
            if (its := digest_of(note, found.drawn)) == digest:
                return found
            if its.partition("-")[0] == digest.partition("-")[0]:
                equal.append(found)
        if equal:
            return equal[0]
    return None


def table_within(note: Note, reader: Seat, within: str) -> Found | None:
    """Find the list or table that has a block id, or else the best that a section or a note offers."""
    text = note.text_for(reader)
    if (anchor := anchor_of(within)).startswith("block-"):
        ends_a_line = re.compile(rf"(?im)\^{re.escape(anchor.removeprefix('block-'))}[ \t]*$")
        holding = [each for each in passages(text) if ends_a_line.search(each)][:MAX_PASSAGES]
        tables = (found for passage in holding for found in _tables(note, reader, passage))
        return next((found for found in tables if found.drawn.block == anchor), None)
    offered: list[Found] = []
    for passage in passages(part_of(text, within) or "")[:MAX_PASSAGES]:
        offered += [found for found in _tables(note, reader, passage) if found.table.offer]
        if any(found.rank == (False, -Offer.BUTTON) for found in offered):
            break
    return min(offered, key=lambda found: found.rank, default=None)


def tables_near(note: Note, reader: Seat, name: str) -> list[Found]:
    """The tables that a note offers, best first. Of a long note, only a few passages that have `name`."""
    wanted = fold(name)
    holding = sorted(
        passages(note.text_for(reader)),
        key=lambda each: not any(wanted in fold(line) for line in _NAMING.findall(each)),
    )
    tables = (found for passage in holding[:MAX_NEAR] for found in _tables(note, reader, passage))
    return sorted((found for found in tables if found.table.offer), key=lambda found: found.rank)


def as_read_aloud(found: Found) -> Found | None:
    """The same table, drawn again for a roll that everyone sees, or None if only secrets make it one.

    An open one is drawn for someone who sees only what everyone does, so it can hold nothing else.
    """
    everyone = anyone_in(found.reader.campaign, TABLE)
    if not (plain := found if found.drawn.secret else _without_secrets(found, everyone)):
        return None
    if "[" not in plain.passage:  # Only links and pictures depend on the reader.
        return plain._replace(reader=everyone) if found.is_open else plain
    starts = [each.drawn.element.start for each in _tables(found.note, found.reader, plain.passage)]
    heard = _tables(found.note, everyone if found.is_open else found.reader, plain.passage, aloud=True)
    return (
        dict(zip(starts, heard, strict=True)).get(plain.drawn.element.start)
        if len(starts) == len(heard)
        else None
    )


def _without_secrets(found: Found, everyone: Seat) -> Found | None:
    """Find a table again in the text that everyone gets, where a secret may have cut or joined its lines."""
    text = found.note.text_for(everyone)
    if text == found.note.text_for(found.reader):
        return found
    words = found.drawn.words

    def likeness(other: Found) -> tuple[bool, bool, int]:
        shared = len(set(words).intersection(other.drawn.words))
        return other.drawn.words == words, other.table.dice == found.table.dice, shared

    for group in _likeliest(text, found.drawn.clues):
        tables = (each for passage in group for each in _tables(found.note, found.reader, passage))
        alike = [each for each in tables if _overlap(words, each.drawn.words)]
        if alike := [each for each in alike if each.drawn.heading == found.drawn.heading] or alike:
            return max(alike, key=likeness)
    return None


def _overlap(words: list[str], others: list[str]) -> bool:
    """Whether all of one table's words are in the other, in order."""
    fewer, more = sorted((words, others), key=len)
    left = iter(more)
    return all(word in left for word in fewer)
