"""Sheets from a table with one character a row."""

import re
from collections import defaultdict

from characters.files import headers, private
from characters.files.columns import ROWS, SKIP, STATUSES, Column, column_for
from characters.files.grids import Cells, Grid
from characters.files.headers import CONCEPT, GM_NOTE, NAME, NOTES, ORDER, STATUS, TAGS, field_named
from characters.files.orientation import Table, find_table
from characters.files.preview import UNDECIDED, Preview, check_count, quoted
from characters.models import FACE, HIDDEN, ITEM
from characters.sheets import Line, Sheet, clean_field, clean_sheet
from common.errors import Refused
from common.spreadsheet import cell_text
from common.text import listed, name_key

_TOTAL_OR_NOT = {SKIP: "A total: leave it out", "character": "A character"}
_TOTAL = re.compile(r"(?:(?:grand )?totals?|sum|average):?", re.IGNORECASE)
_ERROR = re.compile(r"#(?:REF!|NAME\?|VALUE!|DIV/0!|N/A|NUM!|NULL!|ERROR!|SPILL!)")
_RULE = re.compile(r":?-{3,}:?")  # Under the header of a Markdown table.


def _sample(cells: Cells) -> str:
    return quoted(", ".join(cells.values()))


def _uncapitalised(place: str) -> str:
    return place[0].lower() + place[1:]


def _is_total(cells: Cells) -> bool:
    label, *figures = cells.values()
    return bool(_TOTAL.fullmatch(label)) and all(re.fullmatch(r"[-\d.,]+|=…", cell) for cell in figures)


def _body(table: Table, preview: Preview) -> dict[int, Cells]:
    grid, body = table.grid, {}
    for number, cells in grid.rows.items():
        if number < table.top:
            if cells != table.groups:
                preview.remarks.append(
                    f"{grid.row_name(number)} is before the header and left out: {_sample(cells)}."
                )
        elif cells == grid.rows[table.top]:
            if number != table.top:
                preview.remarks.append(f"{grid.row_name(number)} repeats the header and is left out.")
        elif len(cells) == 1 and private.split(" ".join(cells.values()), among_things=True)[1]:
            preview.remarks.append(
                f"{grid.row_name(number)} looks private and is left out: {_sample(cells)}."
            )
        elif not all(map(_RULE.fullmatch, cells.values())):
            body[number] = cells
    if len(body) > 1 and _is_total(body[last := max(body)]):
        row, sample = grid.row_name(last), _sample(body[last])
        if preview.ask("total", row, _TOTAL_OR_NOT, SKIP, sample) == SKIP:
            preview.remarks.append(f"{row} is a total and is left out: {sample}.")
            del body[last]
    check_count(len(body))
    if not body:
        raise Refused("There are no characters under the header.")
    return body


def _columns(table: Table, body: dict[int, Cells], preview: Preview) -> dict[int, Column]:
    grid, top = table.grid, table.top
    values: dict[int, dict[str, None]] = defaultdict(dict)
    for cells in body.values():
        for place, cell in cells.items():
            values[place][cell_text(cell)] = None
    columns, empty = {}, []
    for place in sorted({*values, *table.titles}):
        title, where = cell_text(table.titles.get(place, "")), grid.column_name(place)
        with preview.at(f"The header of {_uncapitalised(where)}"):
            _check_calculated(grid, top, place)
        if place in values or field_named(title) == NAME:
            columns[place] = column_for(where, title, table.group_over(place), list(values[place]), preview)
        elif not field_named(title):
            empty.append(quoted(title))
    if empty:
        preview.remarks.append(f"Nobody has a value for {listed(empty)}.")
    if not any(column.meaning == NAME for column in columns.values()):
        raise Refused("Say which column holds the name.")
    return columns


def _check_calculated(grid: Grid, number: int, place: int) -> None:
    if (number, place) in grid.uncalculated:
        raise Refused("This formula has no saved result. Open the file in a spreadsheet and save it again.")
    if _ERROR.fullmatch(grid.rows[number].get(place, "")):
        raise Refused("This is a spreadsheet’s error, not a value.")


class _Draft:
    """One character, as its cells are read."""

    def __init__(self) -> None:
        self.fields: dict[str, str] = {}
        self.notes: list[str] = []
        self.secrets: list[str] = []
        self.lines: list[Line] = []
        self.filled_by: dict[object, Column] = {}

    def _claim(self, part: object, what: str, column: Column) -> None:
        if (first := self.filled_by.setdefault(part, column)) is not column:
            raise Refused(f"{first.label} already gives {what}. Rename one, or choose to leave it out.")

    def take(self, column: Column, cell: str, row: str) -> None:
        title = column.header.name
        if column.meaning in (NOTES, CONCEPT, ITEM, ROWS) and not column.header.kind:
            cell, secret = private.split_cell(cell, is_list=column.meaning in (ITEM, ROWS))
            if secret:
                self.secrets.append(secret)
                column.preview.remark_secret(f"Part of {_uncapitalised(row)}", secret)
        if not cell:
            return
        if column.meaning in (NAME, CONCEPT, TAGS):
            self._claim(column.meaning, f"the {column.meaning}", column)
            self.fields[column.meaning] = clean_field(column.meaning, cell)
        elif column.meaning in (ORDER, STATUS):
            self._claim(column.meaning, f"the {column.meaning}", column)
            self.fields[column.meaning] = name_key(cell)
            if column.meaning == STATUS and name_key(cell) not in STATUSES:
                raise Refused(
                    f"Write {headers.NPC}, {headers.FACE_ONLY_NPC}, {headers.HIDDEN_NPC} or nothing."
                )
        elif column.meaning in (NOTES, GM_NOTE):
            note = clean_field(NOTES, cell)
            notes = self.notes if column.meaning == NOTES else self.secrets
            notes.append(f"{title}: {note}" if title and field_named(title) != NOTES else note)
        else:
            for line in column.lines(cell):
                if line.kind != ITEM:
                    self._claim((line.kind, name_key(line.name)), f"this {line.kind}", column)
                self.lines.append(line)

    def reorder(self) -> bool:
        """Whether the row order, if there is one, still fits the rows."""
        if places := self.fields.get(ORDER, "").split():
            lines = {str(place): line for place, line in enumerate(self.lines, 1)}
            if sorted(places) != sorted(lines):
                return False
            self.lines = [lines[place] for place in places]
        return True

    def sheet(self) -> Sheet:
        npc, shown = STATUSES[self.fields.get(STATUS, "")]
        name, concept = self.fields.get(NAME, ""), self.fields.get(CONCEPT, "")
        notes, gm_note = "\n\n".join(self.notes), "\n\n".join(self.secrets)
        return clean_sheet(
            name,
            concept,
            notes,
            self.lines,
            gm_note=gm_note,
            npc=npc,
            hidden=shown == HIDDEN,
            face_only=shown == FACE,
            tags=self.fields.get(TAGS, ""),
        )


def read_table(grid: Grid, preview: Preview) -> None:
    table = find_table(grid, preview)
    grid, body = table.grid, _body(table, preview)
    columns = _columns(table, body, preview)
    used = {place: column for place, column in columns.items() if column.meaning not in (SKIP, UNDECIDED)}
    for number, cells in body.items():
        draft, row, problems = _Draft(), grid.row_name(number), len(preview.problems)
        for place, cell in cells.items():
            if column := used.get(place):
                try:
                    _check_calculated(grid, number, place)
                    draft.take(column, cell_text(cell), row)
                except Refused as refusal:
                    preview.object(
                        f"{row}, {_uncapitalised(column.label)}, {quoted(cell)}: {refusal.message}"
                    )
        if len(preview.problems) > problems or not used.keys() & cells:
            continue
        if not draft.reorder():
            preview.remarks.append(f"{row} no longer fits its row order, so its rows follow the columns.")
        with preview.at(f"{row}, {_sample(cells)}"):
            preview.add(draft.sheet())
