"""Reading one drawn list or table as people write them, and judging whether it is meant to roll."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

from campaigns.log.format import KEY
from rules.plain import MAX_BONUS, PlainRoll
from world.tables.calls import Call, call_in
from world.tables.elements import Element
from world.tables.lines import Cell, Line, Link, Offer, Piece, Table, evenly
from world.tables.ranges import DICE, dice_for, dice_in, dice_that_fit, is_range, problems, ranges_in

# What a column of rolls is called when it names no dice.
ROLL_COLUMN = r"(?:(?:dice|die|your) )?(?:rolls?|rolled|dice|die)(?: result| total)?|d|%"
ANNOUNCES_A_ROLL = re.compile(rf"{DICE.pattern}|\brandom\b", re.IGNORECASE)
_NUMBER_COLUMNS = ("", "#", "no", "no.", "number", "result", "range")
_NOTE = re.compile(f"/[^?#]*/notes/({KEY})")

Row = list[Element]


class Surroundings(NamedTuple):
    """What stands round a list or table, and may say that it rolls."""

    heading: str = ""
    line_above: str = ""
    has_block_id: bool = False

    @property
    def dice(self) -> list[PlainRoll]:
        """The dice that it names, nearest first."""
        return [dice for words in (self.line_above, self.heading) if (dice := dice_in(words))]


def table_from(element: Element, around: Surroundings) -> Table | None:
    """Read a list or an HTML table, or return None for anything that cannot be rolled."""
    if element.tag == "table":
        return _from_rows(element, around)
    return _from_list(element, around) if element.tag in ("ol", "ul") else None


def _from_list(element: Element, around: Surroundings) -> Table | None:
    """Read a list. Any numbered one can be rolled, and one with bullets if it has a block id or fits dice."""
    items = element.children("li")
    # Other readers have no line where a GM has only a secret.
    kept = [(n, item) for n, item in enumerate(items) if item.words or not _holds_a_secret(item)]
    first = int(element.attribute("start") or 1)
    if len(kept) < 2 or first > MAX_BONUS:
        return None
    if not (table := evenly([Line([], [_cell("", item)], (n,)) for n, item in kept], first)):
        return None
    if fitting := [dice for dice in around.dice if dice.span == table.dice.span]:
        return table._replace(dice=fitting[0], offer=Offer.BUTTON)
    if element.tag == "ul":
        return table._replace(offer=Offer.QUIET if around.has_block_id else Offer.NONE)
    is_announced = ANNOUNCES_A_ROLL.search(around.heading) or (
        "roll" in around.line_above.lower() and ANNOUNCES_A_ROLL.search(around.line_above)
    )
    return table._replace(offer=Offer.BUTTON if is_announced or around.has_block_id else Offer.QUIET)


def _holds_a_secret(element: Element) -> bool:
    inside = (each for each in element.inside if isinstance(each, Element))
    return any("secret" in each.classes or _holds_a_secret(each) for each in inside)


def _from_rows(element: Element, around: Surroundings) -> Table | None:
    """Read an HTML table: by the ranges in its first column, or else with every row as likely as the next."""
    head, *rows = [
        row.children("th", "td") for part in element.children("thead", "tbody") for row in part.children("tr")
    ]
    names = [cell.words for cell in head]
    if len(names) > 1 and _holds_ranges(rows, 0) and (table := _by_ranges(names, rows, around)):
        return table
    lines = [Line([], list(map(_cell, names, row)), (n,)) for n, row in enumerate(rows)]
    if not (table := evenly([line for line in lines if line.pieces])):
        return None
    fits = any(dice == table.dice for dice in (dice_in(names[0]), *around.dice))
    if len(names) > 1:
        return table._replace(offer=Offer.QUIET if fits else Offer.NONE)
    if len(rows) == 1 and not around.has_block_id:  # A box round some words.
        return table
    return table._replace(offer=Offer.BUTTON if fits or around.has_block_id else Offer.QUIET, column=names[0])


def _holds_ranges(rows: list[Row], column: int) -> bool:
    """Whether at least half of a column's filled cells are ranges."""
    cells = [words for row in rows if (words := row[column].words)]
    return 2 * sum(map(is_range, cells)) >= max(len(cells), 1)


def _by_ranges(names: list[str], rows: list[Row], around: Surroundings) -> Table | None:
    """Read a table whose first column is ranges, or return None if nothing says that those are rolls."""
    first, *others = _side_by_side(names, rows)
    cells = _range_cells(first, rows)
    is_grid = len(cells) > 2 and names[1:] == cells
    named = None if is_grid else dice_in(names[0])
    is_roll_column = bool(dice_in(names[0]) or re.fullmatch(ROLL_COLUMN, names[0].lower().rstrip(":")))
    nearby = [] if is_grid else [dice_for(dice, cells) for dice in around.dice]
    fitting = [dice for dice in nearby if not problems(dice, [ranges_in(cell, dice) for cell in cells])]
    if named or fitting:
        dice, offer = dice_for(named or fitting[0], cells), Offer.BUTTON
    elif (is_roll_column or names[0].lower() in _NUMBER_COLUMNS) and (guessed := dice_that_fit(cells)):
        dice, offer = guessed, Offer.BUTTON if is_roll_column or around.has_block_id else Offer.QUIET
    elif nearby:
        dice, offer = nearby[0], Offer.BUTTON if is_roll_column else Offer.QUIET
    else:
        return None
    lines = _lines(first, dice, names, rows)
    if is_grid:
        lines = [_with_a_column_rolled(line, dice) for line in lines]
    beside = [cell for columns in others if (cell := _rolled_beside(columns, dice, names, rows))]
    lines = [line._replace(cells=line.cells + beside) for line in lines]
    return Table(dice, lines, offer, names[1] if len(lines[0].cells) == 1 and not is_grid else "")


def _side_by_side(names: list[str], rows: list[Row]) -> list[list[range]]:
    """The tables that stand side by side in one, each as the runs of columns that it is set in.

    A run starts with a column of ranges. It goes on from the run before, unless it uses the same numbers.
    """
    starts = [0]
    for column in range(2, len(names) - 1):
        name = names[column]
        is_repeat = name == names[0] or dice_in(name) or (not name and names[column + 1] in ("", names[1]))
        if is_repeat and column > starts[-1] + 1 and _holds_ranges(rows, column):
            starts.append(column)
    tables: list[list[range]] = []
    for run in (range(*ends) for ends in pairwise([*starts, len(names)])):
        if tables and _range_cells([run], rows)[0] not in _range_cells(tables[-1], rows):
            tables[-1].append(run)
        else:
            tables.append([run])
    return tables


def _range_cells(runs: list[range], rows: list[Row]) -> list[str]:
    """The ranges, as written, that start the rows of these runs of columns."""
    return [words for run in runs for row in rows if is_range(words := row[run.start].words)]


def _lines(runs: list[range], dice: PlainRoll, names: list[str], rows: list[Row]) -> list[Line]:
    """The lines that are set in these runs of columns. A row with no range, such as a caption, is none."""
    return [
        Line(
            ranges,
            [_cell(names[column], row[column]) for column in run[1:]],
            (n, run.start, run.stop) if len(runs) > 1 else (n,),
        )
        for run in runs
        for n, row in enumerate(rows)
        if (ranges := ranges_in(row[run.start].words, dice))
    ]


def _rolled_beside(
    runs: list[range], first_dice: PlainRoll, names: list[str], rows: list[Row]
) -> Cell | None:
    """A cell that rolls a table which stands beside the first."""
    cells = _range_cells(runs, rows)
    dice = dice_for(dice_in(names[runs[0].start]) or dice_that_fit(cells) or first_dice, cells)
    lines = _lines(runs, dice, names, rows)
    return Cell(names[runs[0][1]] if len(runs[0]) == 2 else "", [Table(dice, lines)]) if lines else None


def _with_a_column_rolled(line: Line, dice: PlainRoll) -> Line:
    """A row of a grid, whose columns are numbered as its rows are, and chosen by a second throw."""
    columns = [Line(ranges_in(cell.column, dice), [cell]) for cell in line.cells]
    return line._replace(cells=[Cell("", [Table(dice, columns)])])


def _cell(column: str, element: Element) -> Cell:
    return Cell(column, list(_pieces(element)) if element.words else [])


def _pieces(parent: Element) -> Iterator[Piece]:
    """Yield the text, links, calls and inner tables of a line."""
    for each in parent.spoken():
        if isinstance(each, str):
            yield each
        elif each.tag == "code":
            yield _call(each) or Link(each.text)
        elif each.tag == "a":
            yield _link(each)
        elif (table := table_from(each, Surroundings())) and table.offer:
            yield from (" ", table)
        else:
            yield from _pieces(each)


def _call(code: Element) -> Call | None:
    """The call in some drawn code, with the note that its link leads to."""
    call = call_in(code.text)
    return call and call._replace(note="".join(_link(each).note for each in code.children("a")))


def _link(element: Element) -> Link:
    """A drawn link's words, with its note and part if it leads to a note."""
    address = element.attribute("href")
    if "link" in element.classes and (note := _NOTE.match(address)):
        return Link(element.text, note[1], parse_qs(urlsplit(address).query).get("at", [""])[0])
    return Link(element.text)
