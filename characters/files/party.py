"""The party as a CSV file that imports again to the same sheets."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from campaigns.models import Seat
from characters.files import headers
from characters.files.grids import MAX_COLUMNS
from characters.files.headers import Header, header_of, write_header, write_item
from characters.models import CONDITION, ITEM, KINDS, TRACKER, Character, Row
from characters.sheets import Line, Sheet, line_of
from common.errors import Refused
from common.spreadsheet import text_cell

_BATCH = 40  # Characters. A long read would hold up rolls.


def party_of(seat: Seat) -> list[Sheet]:
    """Everyone in play whose sheet this seat may read. Only a GM's list says who is an NPC."""
    playing = Character.objects.readable_by(seat).filter(retired=False, extra=False).defer("gm_note")
    sheets: list[Sheet] = []
    shared: dict[Line, Line] = {}  # Most rows recur, and are kept once.
    last = 0
    while batch := list(playing.filter(pk__gt=last)[:_BATCH]):
        lines = defaultdict(list)
        for row in Row.objects.filter(character__in=batch):
            line = line_of(row)
            lines[row.character_id].append(shared.setdefault(line, line))
        for each in batch:
            sheet = Sheet(each.name, each.concept, each.notes, tuple(lines[each.pk]), tags=each.tags)
            npc = seat.is_gm and each.seat_id is None
            sheet = replace(sheet, difficulty=each.difficulty, target=each.target)
            sheets.append(replace(sheet, npc=npc, hidden=each.hidden, face_only=each.face_only))
        last = batch[-1].pk
    return sheets


def _status(sheet: Sheet) -> str:
    """The text of a sheet's "NPC status" cell, which is empty for a player's character."""
    if sheet.hidden or sheet.face_only:
        return headers.HIDDEN_NPC if sheet.hidden else headers.FACE_ONLY_NPC
    return headers.NPC if sheet.npc else ""


def _value(line: Line) -> str:
    """A line as the text of a spreadsheet cell."""
    if line.kind in (ITEM, CONDITION):
        return write_item(line)
    # Not 7/9, which a spreadsheet takes for a date.
    value = f"{line.value} of {line.maximum}" if line.maximum else line.value
    return f"{value} counts {'up' if line.counts_up else 'down'}" if line.is_misleading else value


def _order(sheet: Sheet, places: dict[Header, int]) -> str:
    """Where each of the sheet's rows is among its cells; empty if the columns are in its order already."""
    lines = sorted(sheet.lines, key=lambda line: KINDS.index(line.kind))
    by_column = sorted(range(len(lines)), key=lambda n: places[header_of(lines[n])])
    order = sorted(range(len(lines)), key=by_column.__getitem__)
    return "" if order == sorted(order) else " ".join(str(n + 1) for n in order)


def _cells(sheet: Sheet, places: dict[Header, int]) -> list[str]:
    """A sheet's lines as cells in column order. Lines that share a column go one below another."""
    cells = [""] * len(places)
    for line in sheet.lines:
        place = places[header_of(line)]
        cells[place] = f"{cells[place]}\n{_value(line)}".lstrip("\n")
    return cells


def _written(cells: Iterable[str]) -> bytes:
    """Encode cells as one CSV row."""
    out = io.StringIO()
    csv.writer(out).writerow(cells)
    return out.getvalue().encode()


def as_csv(sheets: list[Sheet]) -> Iterator[bytes]:
    """The sheets as a CSV file with one character to a row, in chunks to stream."""
    found = dict.fromkeys(header_of(line) for sheet in sheets for line in sheet.lines)
    columns = sorted(found, key=lambda header: KINDS.index(header.kind))
    if len(columns) > MAX_COLUMNS - 8:
        raise Refused("These characters have more differently named rows than a spreadsheet has columns.")
    places = {header: place for place, header in enumerate(columns)}
    optional = {
        "Character tags": [sheet.tags for sheet in sheets],
        "NPC status": [_status(sheet) for sheet in sheets],
        "NPC difficulty": [str(sheet.difficulty or "") for sheet in sheets],
        "NPC target": [sheet.target for sheet in sheets],
        "Row order": [_order(sheet, places) for sheet in sheets],
    }
    last = {title: cells for title, cells in optional.items() if any(cells)}

    def rows() -> Iterator[bytes]:
        """Yield the encoded header, then a row for each character."""
        # The byte-order mark tells Excel that this is UTF-8.
        titles = ["Name", "Concept", *map(write_header, columns), "Notes", *last]
        yield "\ufeff".encode() + _written(map(text_cell, titles))
        for number, sheet in enumerate(sheets):
            # A tracker's plain number stays one, for the spreadsheet's sums.
            values = [
                cell if not cell or (header.kind == TRACKER and " " not in cell) else text_cell(cell)
                for header, cell in zip(columns, _cells(sheet, places), strict=True)
            ]
            words = map(text_cell, [sheet.notes, *(cells[number] for cells in last.values())])
            yield _written([text_cell(sheet.name), text_cell(sheet.concept), *values, *words])

    return rows()
