"""Sheets from a table with one character a row."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise

from characters.files import headers, private
from characters.files.columns import ROWS, SKIP, STATUSES, Column, column_for
from characters.files.grids import UNCALCULATED, Cells, Grid
from characters.files.headers import (
    CONCEPT,
    DIFFICULTY,
    GM_NOTE,
    NAME,
    NOTES,
    ORDER,
    STATUS,
    TAGS,
    TARGET,
    field_named,
)
from characters.files.orientation import VALUE, WHICH, Table, find_table, name_column
from characters.files.preview import Doubt, Preview, check_count, check_line_count, quoted
from characters.models import FACE, HIDDEN, ITEM
from characters.sheets import Line, Sheet, clean_field, clean_sheet
from common.errors import Refused
from common.spreadsheet import cell_text
from common.text import listed, name_key

_TOTAL_OR_NOT = {SKIP: "A total: leave it out", "character": "A character"}
_TOTAL = re.compile(rf"(?:(?:grand )?totals?|sum|average):?(?:\t(?:[-\d.,]+|{UNCALCULATED}))*", re.IGNORECASE)
_ERROR = re.compile(r"#(?:REF!|NAME\?|VALUE!|DIV/0!|N/A|NUM!|NULL!|ERROR!|SPILL!)")
_PAIRED = {"pair": "Yes: a name, and its value", "apart": "No: each column is its own"}
_RULE = re.compile(r":?-{3,}:?")  # Under the header of a Markdown table.


def _sample(cells: Cells) -> str:
    """The start of a row's cells, quoted, to identify the row in a message."""
    return quoted(", ".join(cells.values()))


def _uncapitalised(place: str) -> str:
    return place[0].lower() + place[1:]


def _body(table: Table, preview: Preview) -> dict[int, Cells]:
    """Pick the rows that hold characters, and remark on the titles, totals and the like that are left out."""
    grid = table.grid
    body = {}
    left_out = {}
    for number, cells in grid.rows.items():
        if number == table.top or cells == table.groups or all(map(_RULE.fullmatch, cells.values())):
            continue
        if number < table.top or cells == grid.rows[table.top]:
            left_out[number] = "is before the header" if number < table.top else "repeats the header"
        elif len(cells) == 1 and private.split(" ".join(cells.values()), among_things=True)[1]:
            left_out[number] = "looks private"
        else:
            body[number] = cells
    if len(body) > 1 and _TOTAL.fullmatch("\t".join(body[last := max(body)].values())):
        row = grid.row_name(last)
        sample = _sample(body[last])
        if preview.ask("total", row, _TOTAL_OR_NOT, SKIP, sample, doubt=Doubt.SHOWN) == SKIP:
            left_out[last] = "is a total"
            del body[last]
    for n, why in left_out.items():
        preview.remarks.append(f"{grid.row_name(n)} {why} and is left out: {_sample(grid.rows[n])}.")
    check_count(len(body))
    if not body:
        raise Refused("There are no characters under the header.")
    return body


def _join_pairs(table: Table, body: dict[int, Cells], preview: Preview) -> bool:
    """Makes one cell of a rating's name and its value, as under `Ability, Dice`. Whether there were any."""
    names = [cells.get(name_column(table.titles), "") for cells in body.values()]
    is_repeated = any(names) and len({*names} - {""}) < len(names)
    joined = False
    for (left, which), (right, value) in pairwise(list(table.titles.items())):
        is_named = WHICH.fullmatch(which), VALUE.fullmatch(value)
        if not (is_repeated or any(is_named)) or field_named(which) or headers.read_header(which).kind:
            continue
        rows = [cells for cells in body.values() if left in cells or right in cells]
        pairs = [f"{cells.get(left, '')}: {cell_text(cells.get(right, ''))}" for cells in rows]
        if private.is_private(which) or not any(p[0].isalpha() and headers.shape_of(p) for p in pairs):
            continue
        label = f"Do {quoted(which)} and {quoted(value)} go together?"
        doubt = Doubt.SHOWN if all(is_named) else Doubt.OPEN
        if preview.ask(f"pair-{left}", label, _PAIRED, "pair", quoted(pairs[0]), doubt=doubt) == "pair":
            joined = True
            table.titles[left] = "Ratings"
            del table.titles[right]
            for cells, pair in zip(rows, pairs, strict=True):
                cells[left] = pair
                cells.pop(right, None)
    return joined


def _columns(table: Table, body: dict[int, Cells], preview: Preview) -> dict[int, Column]:
    """Work out what each filled column means, refusing if none holds the name."""
    values: dict[int, dict[str, None]] = defaultdict(dict)
    for cells in body.values():
        for place, cell in cells.items():
            values[place][cell_text(cell)] = None
    columns = {}
    empty = []
    for place in sorted({*values, *table.titles}):
        title = cell_text(table.titles.get(place, ""))
        where = table.grid.column_name(place)
        with preview.at(f"The header of {_uncapitalised(where)}"):
            _calculated(table.titles.get(place, ""))
        if place in values or field_named(title) == NAME:
            columns[place] = column_for(where, title, table.group_over(place), list(values[place]), preview)
        elif not field_named(title):
            empty.append(quoted(title))
    if empty:
        preview.remarks.append(f"Nobody has a value for {listed(empty)}.")
    if not any(column.meaning == NAME for column in columns.values()):
        raise Refused("Say which column holds the name.")
    return columns


def _calculated(cell: str) -> str:
    """Returns the cell, but refuses a spreadsheet's error or a formula with no saved result."""
    if cell == UNCALCULATED:
        raise Refused("This formula has no saved result. Open the file in a spreadsheet and save it again.")
    if _ERROR.fullmatch(cell):
        raise Refused("This is a spreadsheet’s error, not a value.")
    return cell


class _Draft:
    """One character, as its cells are read."""

    def __init__(self, place: str) -> None:
        self.place = place
        self.fields: dict[str, str] = {}
        self.notes: dict[str, list[str]] = {NOTES: [], GM_NOTE: []}
        self.lines: list[Line] = []
        self.filled_by: dict[object, Column] = {}
        self.taken: set[tuple[Column, str]] = set()

    def _claim(self, part: object, what: str, column: Column) -> None:
        """Records that this column gives a part of the sheet, and refuses if one already has."""
        if first := self.filled_by.get(part):
            raise Refused(f"{first.label} already gives {what}. Rename one, or choose to leave it out.")
        self.filled_by[part] = column

    def take(self, column: Column, cell: str, row: str) -> None:
        """Adds one cell to the character, as its column's meaning says."""
        if (column, cell) in self.taken:  # A character of several rows repeats its name on each.
            return
        self.taken.add((column, cell))
        title = column.header.name
        if column.meaning in (NOTES, CONCEPT, ITEM, ROWS) and not column.header.kind:
            cell, secret = private.split_cell(cell, is_list=column.meaning in (ITEM, ROWS))
            if secret:
                self.notes[GM_NOTE].append(secret)
                column.preview.remark_secret(f"Part of {_uncapitalised(row)}", secret)
        if not cell:
            return
        if column.meaning == STATUS and name_key(cell) not in STATUSES:
            raise Refused(f"Write {headers.NPC}, {headers.FACE_ONLY_NPC}, {headers.HIDDEN_NPC} or nothing.")
        if column.meaning in (NAME, CONCEPT, TAGS, ORDER, STATUS, DIFFICULTY, TARGET):
            self._claim(column.meaning, f"the {column.meaning}", column)
            is_setting = column.meaning in (ORDER, STATUS, DIFFICULTY, TARGET)
            self.fields[column.meaning] = name_key(cell) if is_setting else clean_field(column.meaning, cell)
        elif column.meaning in self.notes:
            label = f"{title}: " if title and field_named(title) != NOTES else ""
            self.notes[column.meaning].append(label + clean_field(NOTES, cell))
        else:
            for line in column.lines(cell):
                if line.kind != ITEM:
                    self._claim((line.kind, name_key(line.name)), f"this {line.kind}", column)
                self.lines.append(line)

    def sheet(self, preview: Preview) -> Sheet:
        """Make a checked sheet from what was read, in the saved row order if that still fits."""
        lines = {str(place): line for place, line in enumerate(self.lines, 1)}
        if sorted(order := self.fields.get(ORDER, "").split() or list(lines)) != sorted(lines):
            preview.remarks.append(f"{self.place} no longer fits its row order, so it follows the columns.")
            order = list(lines)
        name, concept, tags, status = (self.fields.get(part, "") for part in (NAME, CONCEPT, TAGS, STATUS))
        notes, gm_note = ("\n\n".join(each) for each in self.notes.values())
        sheet = clean_sheet(
            name,
            concept,
            notes,
            [lines[n] for n in order],
            gm_note=gm_note,
            tags=tags,
            difficulty=self.fields.get(DIFFICULTY),
            target=self.fields.get(TARGET, "").upper(),
        )
        npc, shown = STATUSES[status]
        return replace(sheet, npc=npc, hidden=shown == HIDDEN, face_only=shown == FACE)


def read_table(grid: Grid, preview: Preview) -> None:
    """Read a grid's characters into the preview, noting each cell that cannot be read."""
    table = find_table(grid, preview)
    body = _body(table, preview)
    has_pairs = _join_pairs(table, body, preview)
    used = {place: each for place, each in _columns(table, body, preview).items() if each.meaning != SKIP}
    names = next(place for place, column in used.items() if column.meaning == NAME)
    drafts: dict[object, _Draft] = {}
    whose: object = None
    rows_read = 0
    for number, cells in body.items():
        # With pairs a character has many rows, and its name may stand on the first alone.
        row = table.grid.row_name(number)
        whose = cells.get(names, whose) if has_pairs else number
        for place, cell in cells.items():
            if column := used.get(place):
                draft = drafts.get(whose) or drafts.setdefault(whose, _Draft(f"{row}, {_sample(cells)}"))
                before = len(draft.lines)
                try:
                    draft.take(column, cell_text(_calculated(cell)), row)
                except Refused as refusal:
                    place_name = f"{row}, {_uncapitalised(column.label)}, {quoted(cell)}"
                    preview.add_problem(f"{place_name}: {refusal.message}")
                rows_read = check_line_count(rows_read + len(draft.lines) - before)
    for draft in [] if preview.problems else drafts.values():
        with preview.at(draft.place):
            preview.add(draft.sheet(preview))
