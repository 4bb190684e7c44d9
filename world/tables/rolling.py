"""Throwing for a table and for whatever its line names, without reading a note under the campaign's lock.

Which notes a roll needs depends on its dice. Each one ends a try, and the next has the same faces.
"""

from collections.abc import Hashable
from typing import NamedTuple

from campaigns.log.pen import Pen
from common.markdown.references import references
from rolls.dice import faces_for
from rules.notation import Roll
from rules.plain import PlainRoll
from rules.results import Result, judge
from world.leads import leads_in
from world.models import Note
from world.tables.calls import Call
from world.tables.finding import Found, Part, as_read_aloud, rolling_parts, table_within
from world.tables.lines import Link, Piece, Table
from world.tables.passages import filing_of
from world.tables.ranges import DICE, dice_of, label
from world.targets import target_in

MAX_DEPTH = 5
MAX_THROWS = 20
# Whether or not each turns out to lead to a table.
MAX_LINKS_FOLLOWED = 20
# Whoever shares a hidden table's line has not chosen to share its name.
_UNNAMED = "A table"
_NOT_ROLLED = "(not rolled)"


def thrown(roll: Roll) -> Result:
    """Throw a roll's dice, and return the judged result."""
    return judge(roll, faces_for(roll))


class Throw(NamedTuple):
    result: Result
    name: str
    words: str = ""
    # Its place among the table's lines.
    line: int | None = None


class Roller:
    """One try at a roll on a table. It is `aloud` if everyone will see it."""

    def __init__(self, pen: Pen, *, aloud: bool) -> None:
        # An inner throw comes before its outer one.
        self.throws: list[Throw] = []
        self.followed: dict[Hashable, Found | None] = {}
        self._pen = pen
        self._aloud = aloud
        self._results: list[Result] = pen.kept.setdefault(("table throws", len(pen.entries)), [])
        self._thrown = 0

    def roll(self, found: Found) -> None:
        """Roll on a table, and keep each throw."""
        self._roll(found.table, self._name(found), found, 0)

    def _name(self, found: Found) -> str:
        return _UNNAMED if self._aloud and not found.is_open else found.name

    def _throw(self, dice: PlainRoll) -> Result:
        """Throw dice, unless an earlier try got this far."""
        if self._thrown == len(self._results):
            self._results.append(thrown(dice))
        self._thrown += 1
        return self._results[self._thrown - 1]

    def _may_roll(self, depth: int = 0) -> bool:
        return depth <= MAX_DEPTH and self._thrown < MAX_THROWS

    def _roll(self, table: Table, name: str, within: Found, depth: int) -> str:
        """Roll on a table and on whatever its line refers to, record the throws and return the words."""
        if not self._may_roll(depth):
            return _NOT_ROLLED
        result = self._throw(table.dice)
        line = table.line_for(table.dice.number(result["faces"]))
        pieces: list[Piece] = ["(no line)"] if line is None else table.lines[line].pieces
        words = " ".join("".join(self._piece(piece, within, depth + 1) for piece in pieces).split())
        self.throws.append(Throw(result, name, words, line))
        return words

    def _piece(self, piece: Piece, within: Found, depth: int) -> str:
        """The words for one piece of a line, rolling its dice or table while the limits allow."""
        if isinstance(piece, str):
            return self._with_dice_rolled(piece)
        if isinstance(piece, Table):
            return self._roll(piece, label(piece.dice), within, depth)
        if isinstance(piece, Call):
            return self._called(piece, within, depth) if piece.target else self._formula(piece)
        found = self._followed(piece, within) if piece.note and self._may_roll(depth) else None
        return self._roll(found.table, self._name(found), found, depth) if found else piece.words

    def _number(self, written: str) -> int | None:
        """Roll dice that are written in a line, or return None if they cannot be rolled."""
        if not (self._may_roll() and (dice := dice_of(written))):
            return None
        self.throws.append(Throw(result := self._throw(dice), ""))
        return dice.number(result["faces"])

    def _with_dice_rolled(self, words: str) -> str:
        return DICE.sub(lambda dice: dice[0] if (n := self._number(dice[0])) is None else str(n), words)

    def _formula(self, call: Call) -> str:
        """The total of a call's dice. Other arithmetic stays as it was written, with its dice rolled."""
        dice, factor = call.factors
        number = self._number(dice)
        return self._with_dice_rolled(call.formula) if number is None else str(number * factor)

    def _called(self, call: Call, within: Found, depth: int) -> str:
        """The words from a called table, rolled as many times as the call says."""
        if not (found := self._followed(call, within) if self._may_roll(depth) else None):
            return f"{target_in(call.target).last_name} {_NOT_ROLLED}"
        times = self._formula(call) or "1"
        table = found.table.as_called(call.options)
        words = []
        for _ in range(int(times) if times.isdecimal() and len(times) < 9 else 1):
            words.append(self._roll(table, self._name(found), found, depth))
            if words[-1] == _NOT_ROLLED and not self._may_roll(depth):
                break
        return ", ".join(filter(None, words))

    def _followed(self, piece: Link | Call, within: Found) -> Found | None:
        """The table that a link or a call in a line leads to, for the reader of that line."""

        def read() -> Found | None:
            found = _linked(piece, within) if isinstance(piece, Link) else _call(piece, within)
            return as_read_aloud(found) if found and self._aloud else found

        target = piece if isinstance(piece, Link) else (piece.note, piece.target)
        name = (within.note.key, within.reader.key, self._aloud, target)
        if len(self.followed) < MAX_LINKS_FOLLOWED:
            self.followed[name] = self._pen.without_lock(name, read)
        return self.followed.get(name)


def _note(key: str, within: Found) -> Note | None:
    """The note with this key, if the reader of a table may see it."""
    return Note.objects.visible_to(within.reader).filter(key=key).first()


def _call(call: Call, within: Found) -> Found | None:
    """Find the table that a call names."""
    if not (note := _note(call.note, within)):
        return None
    return table_within(note, within.reader, target_in(call.target).within)


def _linked(link: Link, within: Found) -> Found | None:
    """Find the table that a link leads to. A place that happens to hold a list is only being mentioned."""
    if _lost_its_part(link, within) or not (note := _note(link.note, within)):
        return None
    if filing_of(note.tags, note.path).nowhere or rolling_parts(within.reader, [Part(note.key, link.within)]):
        return table_within(note, within.reader, link.within)
    return None


def _lost_its_part(link: Link, within: Found) -> bool:
    """Whether a link is drawn as one to a whole note only because its reader may not know the heading."""
    if link.within or within.reader.is_gm:
        return False
    slots = [slot for slot in references(within.passage) if target_in(slot.target).within]
    lost = [lead for lead in leads_in(within.note, slots, within.reader).values() if lead.lost_its_part]
    return any(lead.thing and (lead.thing.key, lead.words) == (link.note, link.words) for lead in lost)
