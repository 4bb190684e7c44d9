"""A table that rolls: its dice, its lines, and the pieces that a line is made of."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

from rules.plain import MAX_SIDES, PlainRoll
from world.tables.calls import Call
from world.tables.ranges import dice_of
from world.targets import link_key


class Offer(IntEnum):
    """How a page offers to roll a table."""

    # It rolls only where a `dice:` line calls it.
    NONE = 0
    QUIET = 1
    BUTTON = 2


class Link(NamedTuple):
    """Words whose dice do not roll, and any note and heading or block that they lead to."""

    words: str
    note: str = ""
    within: str = ""


class Cell(NamedTuple):
    column: str
    pieces: list["Piece"]


class Line(NamedTuple):
    ranges: list[range]
    cells: list[Cell]
    # Its row or item, and if it has only part of a row, its first cell and the one after its last.
    place: tuple[int, ...] = ()

    @property
    def pieces(self) -> list["Piece"]:
        """The pieces of its filled cells, each after its column's name if there are several."""
        pieces: list[Piece] = []
        for cell in self.cells:
            if cell.pieces and len(self.cells) > 1:
                pieces.append(Link(f"{'; ' * bool(pieces)}{cell.column}{': ' * bool(cell.column)}"))
            pieces += cell.pieces
        return pieces


class Table(NamedTuple):
    dice: PlainRoll
    lines: list[Line]
    offer: Offer = Offer.NONE
    # The column that holds its results, if there is just one.
    column: str = ""

    def line_for(self, number: int) -> int | None:
        """The place among the lines of the first that has this number."""
        return next((n for n, line in enumerate(self.lines) if any(number in r for r in line.ranges)), None)

    def as_called(self, options: Iterable[str]) -> "Table":
        """The table as a call's options ask for it: one column, any one cell, or with other dice."""
        table = self
        for option in options:
            if any(link_key(cell.column) == link_key(option) for cell in table.lines[0].cells):
                table = table._one_column(option)
            elif option == "xy":
                cells = [line.cells[1:] if table.offer is Offer.NONE else line.cells for line in table.lines]
                table = evenly([Line([], [cell]) for row in cells for cell in row if cell.pieces]) or table
            elif option.startswith("lookup=") and (dice := dice_of(option.removeprefix("lookup="))):
                table = table._replace(dice=dice)
        return table

    def _one_column(self, name: str) -> "Table":
        """The table with only this column. With no dice of its own, it skips the column's empty cells."""
        lines = [
            line._replace(cells=[cell for cell in line.cells if link_key(cell.column) == link_key(name)][:1])
            for line in self.lines
        ]
        filled = evenly([line for line in lines if line.pieces]) if self.offer is Offer.NONE else None
        return filled or self._replace(lines=lines)


Piece = str | Link | Call | Table


def evenly(lines: Sequence[Line], first: int = 1) -> Table | None:
    """A table on which these lines are equally likely, or None if no die has that many sides."""
    if len(lines) == 1:  # No die has one side.
        return Table(PlainRoll(((1, 2),)), [lines[0]._replace(ranges=[range(1, 3)])])
    if not 2 <= len(lines) <= MAX_SIDES:
        return None
    numbered = [line._replace(ranges=[range(n, n + 1)]) for n, line in enumerate(lines, first)]
    return Table(PlainRoll(((1, len(lines)),), first - 1), numbered)
