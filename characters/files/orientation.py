"""Where a table's header is, and whether its characters run down or across."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from characters.files import headers, private
from characters.files.grids import NO_HEADER, TITLE_ROWS, Cells, Grid
from characters.files.headers import CONCEPT, NAME, NOTES, field_named
from characters.files.preview import TRACKED, UNDECIDED, Preview, quoted
from characters.services.template import STARTERS
from characters.shorthand import kind_of, plain
from common.errors import Refused
from rules.errors import RulesError

_DOWN, _ACROSS = "rows", "columns"
_LAYOUTS = {_DOWN: "One character a row", _ACROSS: "One character a column"}
_COMMON_ROWS = {
    re.sub(r" \d.*", "", row).lower()
    for starter in STARTERS.values()
    for rows in starter.values()
    for row in rows.split(", ")
}
_SAMPLE = 20  # Rows and columns, to judge the layout by.


class Table(NamedTuple):
    """A grid with one character a row."""

    grid: Grid
    top: int
    titles: Cells
    groups: Cells  # Merged cells above the titles, such as Abilities.

    def group_over(self, place: int) -> str:
        return self.groups.get(max((start for start in self.groups if start <= place), default=0), "")


def _name_column(cells: Cells) -> int:
    return next((place for place, cell in cells.items() if field_named(cell) == NAME), 0)


def _is_groups(cells: Cells, below: Cells) -> bool:
    """Whether a row holds merged cells, each over several titles in the row below."""
    is_words = not any(re.match(r"d?\d", cell, re.IGNORECASE) for cell in below.values())
    names_a_group = any(
        headers.keyword(cell) in headers.RATED_KINDS or (place > min(below) and private.is_private(cell))
        for place, cell in cells.items()
    )
    has_one_name = _name_column(below) or _name_column(cells) not in below
    return is_words and names_a_group and bool(has_one_name) and bool(below.keys() - cells.keys())


def _header_row(grid: Grid, preview: Preview) -> int:
    if not (top := grid.header()):
        raise Refused(NO_HEADER)
    if top + 1 in grid.rows and _is_groups(grid.rows[top], grid.rows[top + 1]):
        top += 1
    options = {
        str(number): f"Row {number}: {quoted(', '.join(islice(cells.values(), _SAMPLE)))}"
        for number, cells in islice(grid.rows.items(), TITLE_ROWS + 1)
    }
    return int(preview.ask("header", "The header is", options, str(top), doubtful=False))


def _count_row_names(labels: Iterable[str]) -> int:
    labels = (label[:80].lower() for label in labels)
    return sum(
        bool(label in _COMMON_ROWS or headers.keyword(label) or TRACKED.fullmatch(label)) for label in labels
    )


def _count_mixed(lines: Iterable[Iterable[str]]) -> int:
    """How many rows or columns hold more than one kind of value, as a character's do."""
    mixed = 0
    for cells in lines:
        kinds = set()
        for cell in cells:
            with suppress(RulesError):
                kinds.add(kind_of(plain(cell[:40]), bare_number=""))
        mixed += len(kinds - {""}) > 1
    return mixed


def _likely_layout(grid: Grid, top: int, titles: Cells, first: int) -> str:
    """Nothing, if neither the labels nor the values tell."""
    places = [place for place in titles if place != first][:_SAMPLE]
    body = list(islice((cells for number, cells in grid.rows.items() if number > top), _SAMPLE))
    if {CONCEPT, NOTES} & set(map(field_named, titles.values())):
        return _DOWN
    side = [cells.get(first, "") for cells in body if field_named(cells.get(first, "")) != NAME]
    for_across = _count_row_names(side) - _count_row_names(titles[place] for place in places)
    if not for_across and len(places) > 1:
        for_across = _count_mixed([cells.get(place, "") for cells in body] for place in places)
        for_across -= _count_mixed([cells.get(place, "") for place in places] for cells in body)
    return "" if not for_across else _ACROSS if for_across > 0 else _DOWN


def find_table(grid: Grid, preview: Preview) -> Table:
    top = _header_row(grid, preview)
    titles, groups = grid.rows[top], grid.rows.get(top - 1, {})
    if _is_groups(groups, titles):
        # A cell merged down over both rows is in the upper one.
        titles = dict(sorted((groups | titles).items()))
    else:
        groups = {}
    first = _name_column(titles)
    if is_blank := not first and min(titles) > 1:
        first = min(titles) - 1
        titles = {first: "Name"} | titles
    likely = _likely_layout(grid, top, titles, first)
    guess = likely or (UNDECIDED if is_blank else _DOWN)
    options = _LAYOUTS | ({UNDECIDED: "Choose…"} if guess == UNDECIDED else {})
    doubtful = guess != _DOWN or is_blank or (not likely and len(titles) == 2)
    layout = preview.ask("layout", "The table has", options, guess, doubtful=doubtful)
    if layout == UNDECIDED:
        raise Refused("The header’s first cell is empty. Say whether each character is a row or a column.")
    if layout == _DOWN:
        return Table(grid, top, titles, groups)
    if above := [quoted(", ".join(cells.values())) for number, cells in grid.rows.items() if number < top]:
        preview.remarks.append(f"What is above the header is left out: {', '.join(above)}.")
    turned = Grid(grid.rows | {top: titles}, grid.uncalculated).turn(top)
    first = first or min(titles)
    return Table(turned, first, turned.rows[first], {})
