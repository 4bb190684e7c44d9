"""The party as a CSV file that imports again to the same sheets."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Iterator

from campaigns.models import Seat
from characters.files.grids import MAX_COLUMNS
from characters.files.headers import Header, header_of, write_header, write_item
from characters.models import ITEM, KINDS, TRACKER, Character
from characters.sheets import Line, Sheet
from common import db
from common.errors import Refused
from common.spreadsheet import text_cell

_BATCH = 100  # Characters. A long read would hold up rolls.


def party_of(seat: Seat) -> list[Sheet]:
    """Everyone in play whom this seat may see."""
    playing = (
        Character.objects.visible_to(seat).filter(retired=False).values_list("pk", "name", "concept", "notes")
    )
    sheets: list[Sheet] = []
    shared: dict[tuple[str, ...], Line] = {}  # Most rows recur, and are kept once.
    last = 0
    while batch := list(playing.filter(pk__gt=last)[:_BATCH]):
        ids, lines = [each[0] for each in batch], defaultdict(list)
        sql = (
            "SELECT character_id, kind, name, value, heading, maximum FROM characters_row "
            f"WHERE character_id IN ({db.places(ids)}) ORDER BY position"
        )
        for row in db.run(sql, *ids):
            lines[row[0]].append(shared.setdefault(row[1:], Line(*row[1:])))
        sheets += [Sheet(name, concept, notes, tuple(lines[pk])) for pk, name, concept, notes in batch]
        last = ids[-1]
    return sheets


def _value(line: Line) -> str:
    if line.kind == ITEM:
        return write_item(line)
    # Not 7/9, which a spreadsheet takes for a date.
    return f"{line.value} of {line.maximum}" if line.maximum else line.value


def _order(sheet: Sheet, places: dict[Header, int]) -> str:
    """Where each of the sheet's rows is among its cells; empty if the columns are in its order already."""
    lines = sorted(sheet.lines, key=lambda line: KINDS.index(line.kind))
    by_column = sorted(range(len(lines)), key=lambda n: places[header_of(lines[n])])
    order = sorted(range(len(lines)), key=by_column.__getitem__)
    return "" if order == sorted(order) else " ".join(str(n + 1) for n in order)


def _cells(sheet: Sheet, places: dict[Header, int]) -> list[str]:
    cells = [""] * len(places)
    for line in sheet.lines:
        place = places[header_of(line)]
        cells[place] = f"{cells[place]}\n{_value(line)}".lstrip("\n")
    return cells


def _written(cells: Iterable[str]) -> bytes:
    out = io.StringIO()
    csv.writer(out).writerow(cells)
    return out.getvalue().encode()


def as_csv(sheets: list[Sheet]) -> Iterator[bytes]:
    found = dict.fromkeys(header_of(line) for sheet in sheets for line in sheet.lines)
    headers = sorted(found, key=lambda header: KINDS.index(header.kind))
    if len(headers) > MAX_COLUMNS - 4:
        raise Refused("The party has more differently named rows than a spreadsheet has columns.")
    places = {header: place for place, header in enumerate(headers)}
    orders = [_order(sheet, places) for sheet in sheets]
    last = ["Row order"] if any(orders) else []

    def rows() -> Iterator[bytes]:
        # The byte-order mark tells Excel that this is UTF-8.
        titles = ["Name", "Concept", *map(write_header, headers), "Notes", *last]
        yield "\ufeff".encode() + _written(map(text_cell, titles))
        for sheet, order in zip(sheets, orders, strict=True):
            # A tracker's plain number stays one, for the spreadsheet's sums.
            values = [
                cell if not cell or (header.kind == TRACKER and " " not in cell) else text_cell(cell)
                for header, cell in zip(headers, _cells(sheet, places), strict=True)
            ]
            words = map(text_cell, [sheet.notes, order] if last else [sheet.notes])
            yield _written([text_cell(sheet.name), text_cell(sheet.concept), *values, *words])

    return rows()
