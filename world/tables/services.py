"""Rolling on a table. Each throw is an ordinary roll in the log, so it is verified and voided like any."""

from hashlib import sha256
from typing import NamedTuple

from campaigns.access import anyone_in
from campaigns.log.format import GMS, TABLE
from campaigns.log.pen import Pen
from campaigns.models import Role, Seat
from common.chat import shortened
from common.errors import Conflict
from rolls.audiences import audience_of
from rolls.dice import faces_for
from rolls.kinds import Rolled
from rolls.services import rolling
from rules.notation import Roll
from rules.results import Result, judge
from world.models import Note
from world.prose import prose
from world.services import note_for
from world.tables.ranges import DICE, dice_of, label
from world.tables.reading import Line, Link, Table, tables_in
from world.targets import link_key

MAX_DEPTH = 3
MAX_THROWS = 12
# Each is read under the lock, whether or not it turns out to hold a table.
MAX_NOTES_READ = 6
# Whoever shares a hidden table's line has not chosen to share its name.
_UNNAMED = "A table"


def thrown(roll: Roll) -> Result:
    """Throw a roll's dice, and return the judged result."""
    return judge(roll, faces_for(roll))


def audience_for(seat: Seat, seen_by: str) -> str:
    """A table roll's audience. A GM's hidden one may quote a secret, so it is not also their seat's."""
    choice = rolling.Attempt(seen_by=seen_by).cleaned().seen_by
    return audience_of(choice, own=GMS if seat.is_gm else seat.key)


def is_open(note: Note, table: Table) -> bool:
    """Whether everyone may read the table: its note is shared with all, and it is not secret."""
    return note.audience == TABLE and not table.secret


def mark_of(note: Note, table: Table) -> str:
    """A hash of all that a table's reader saw, so that one that has changed or been hidden is not rolled."""
    lines = [(line.ranges, _written(line)) for line in table.lines]
    return sha256(repr((table.heading, table.dice, lines, is_open(note, table))).encode()).hexdigest()[:16]


def _written(line: Line) -> str:
    """A table line's plain text, with that of any tables inside it."""
    return "".join(
        each
        if isinstance(each, str)
        else each.words
        if isinstance(each, Link)
        else " ".join(map(_written, each.lines))
        for each in line.pieces
    )


def tables_of(note: Note, seat: Seat, *, aloud: bool = False) -> list[Table]:
    """The rollable tables in a note, as the seat reads it."""
    return tables_in(prose(note.text, seat, note, offers=False, aloud=aloud))


class _Throw(NamedTuple):
    result: Result
    name: str
    words: str = ""
    line: int | None = None


class _Roller:
    """Throws for a table and for whatever its line names. An inner throw comes before its outer one."""

    def __init__(self, reader: Seat, *, aloud: bool) -> None:
        self.throws: list[_Throw] = []
        self._reader = reader
        self._aloud = aloud
        self._left = MAX_THROWS
        self._linked: dict[str, Table | None] = {}
        self._unnamed: set[str] = set()

    def roll(self, table: Table, name: str, depth: int = 0) -> str:
        """Roll on a table and on whatever its line refers to, record the throws and return the words."""
        self._left -= 1
        result = thrown(table.dice)
        number = table.dice.number(result["faces"])
        landed = (n for n, line in enumerate(table.lines) if any(number in each for each in line.ranges))
        line = next(landed, None)
        pieces = ["(no line)"] if line is None else table.lines[line].pieces
        words = " ".join("".join(self._piece(piece, depth + 1) for piece in pieces).split())
        self.throws.append(_Throw(result, name, words, line))
        return words

    def _piece(self, piece: str | Link | Table, depth: int) -> str:
        """The words for one piece of a line, rolling its dice or table while the limits allow."""
        if isinstance(piece, str):
            return DICE.sub(lambda found: self._dice(found[0]), piece)
        may_roll = depth <= MAX_DEPTH and self._left > 0
        if isinstance(piece, Table):
            return self.roll(piece, label(piece.dice), depth) if may_roll else "(not rolled)"
        table = self._table_in(piece.note) if may_roll and piece.note else None
        name = _UNNAMED if piece.note in self._unnamed else piece.words
        return self.roll(table, name, depth) if table else piece.words

    def _dice(self, written: str) -> str:
        """Roll dice written in a line and return the number, or the text if they cannot be rolled."""
        if self._left <= 0 or not (dice := dice_of(written)):
            return written
        self._left -= 1
        self.throws.append(_Throw(thrown(dice), ""))
        return str(dice.number(self.throws[-1].result["faces"]))

    def _table_in(self, key: str) -> Table | None:
        """The table to roll in a linked note, if it is untagged or tagged as a table.

        A place or a faction that happens to hold a list is only being mentioned.
        """
        if key not in self._linked and len(self._linked) < MAX_NOTES_READ:
            note = Note.objects.visible_to(self._reader).filter(key=key).first()
            is_table = note and (not note.tags or {"table", "tables"} & set(map(link_key, note.tags)))
            tables = tables_of(note, self._reader, aloud=self._aloud) if note and is_table else []
            self._linked[key] = min(tables, key=lambda table: table.secret, default=None)
            if note and self._aloud and note.audience != TABLE:
                self._unnamed.add(key)
        return self._linked.get(key)


def roll_table(pen: Pen, *, note: str, table: str, seen_by: str) -> None:
    """Rolls on one of a note's tables, and logs each throw.

    `table` is its mark. The pen's answer is the place of the line, if the roller may know it.
    """
    pen.require(Role.PLAYER)
    source = note_for(pen.seat, note)
    audience = audience_for(pen.seat, seen_by)
    tables = tables_of(source, pen.seat)
    aloud = audience == TABLE
    marks = [mark_of(source, each) for each in tables]
    if aloud and "[[" in source.text:
        tables = tables_of(source, pen.seat, aloud=True)
    if table not in marks or len(tables) != len(marks):
        raise Conflict("This table has just changed, so it was not rolled. Look at it again.")
    opened = is_open(source, found := tables[marks.index(table)])
    # Rolling an open table for everyone must not bring out a hidden one that it links to.
    roller = _Roller(anyone_in(pen.campaign, TABLE) if opened and aloud else pen.seat, aloud=aloud)
    name = (found.heading or source.title) if opened or not aloud else _UNNAMED
    rolling.count_toward_limit(pen.seat)
    roller.roll(found, name)
    for each in roller.throws:
        words = {"task": each.name[: rolling.TASK], "result": shortened(each.words, Rolled.words["result"])}
        pen.append(Rolled(**each.result, inner=each is not roller.throws[-1]), words=words, audience=audience)
    if pen.seat.sees(audience):
        pen.answer = "" if (line := roller.throws[-1].line) is None else str(line)
