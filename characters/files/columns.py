"""What each column of a table means, and the rows that its cells make."""

import re
from dataclasses import dataclass, field

from characters.files import headers
from characters.files.headers import CONCEPT, NAME, NOTES, ORDER, Header
from characters.files.preview import BARE_NUMBER, Preview, quoted
from characters.models import ATTRIBUTE, ITEM, TRACKER
from characters.sheets import Line, clean_line
from characters.shorthand import NOTATION, kind_of, line_from
from common.errors import Refused
from common.text import name_key
from rules.errors import RulesError

RATED, SKIP, UNDECIDED = "rated", "skip", "undecided"
_AS_TEXT = {
    NOTES: "Part of the notes",
    ITEM: "A list",
    CONCEPT: "The concept",
    NAME: "The name",
    SKIP: "Leave it out",
}
_NOTHING = re.compile(r"[-–—]+|n/?a|none|null", re.IGNORECASE)
_WHOLE = re.compile(r"(-?\d+)[.,]00?")
_DATE = re.compile(
    r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}(?:[ T].*)?|\d{1,2}:\d\d(?::\d\d)?(?: ?[ap]m)?"
    r"|\d{1,2}[-. /]+[^\W\d]{3,4}\.?(?:[- /]\d{2,4})?|[^\W\d]{3,4}[-/]\d{1,2}",
    re.IGNORECASE,
)
_NEARLY_NOTATION = re.compile(
    r"(?=\D*\d)[-−+$€£\d\s.,/%dh]+|[\d:]+ ?[ap]?m?|\d+(?:-|\. )[a-z]{3}|[a-z]{3}-\d+"
    r"|[\d.,]+e[-+]\d+",
    re.IGNORECASE,
)
_TEXT, _BARE = "text", "bare"


def _looks_like(cell: str) -> str:
    """A kind of row, a bare number, text, or RATED for a value with a mistake in it."""
    if len(cell) > 30:
        return _TEXT
    try:
        return kind_of(_plain(cell), _BARE)
    except RulesError:
        return RATED if _NEARLY_NOTATION.fullmatch(cell) or NOTATION.match(cell) else _TEXT


def _plain(cell: str) -> str:
    """A whole number without the decimals of a spreadsheet's format."""
    return whole[1] if (whole := _WHOLE.fullmatch(cell)) else " ".join(cell.split())


@dataclass
class Column:
    label: str
    header: Header
    meaning: str
    # A column repeats a few values many times.
    _known: dict[str, list[Line]] = field(default_factory=dict)

    def lines(self, cell: str) -> list[Line]:
        if cell not in self._known:
            self._known[cell] = self._items(cell) if self.meaning == ITEM else self._rating(cell)
        return self._known[cell]

    def _items(self, cell: str) -> list[Line]:
        if self.header.kind == ITEM:
            return [
                headers.read_item(part, self.header.heading) for part in cell.splitlines() if part.strip()
            ]
        parts = [] if _NOTHING.fullmatch(cell) else headers.split_items(cell)
        return [headers.read_item(part, self.header.name) for part in parts]

    def _rating(self, cell: str) -> list[Line]:
        if _NOTHING.fullmatch(cell):
            return []
        name, kind, heading = self.header
        bare_number = TRACKER if self.meaning == TRACKER else ATTRIBUTE
        try:
            line = line_from(name, _plain(cell), kind or None, bare_number=bare_number)
        except Refused as refusal:
            if _DATE.fullmatch(cell):
                raise Refused(
                    "This is a date or time. Spreadsheets make one of 7/9 or 3 A; type 7 of 9, or '3 A with "
                    "an apostrophe first."
                ) from refusal
            if re.fullmatch(r"-?\d[\d., ]*(?:[.,]| (?=\d{3}))\d+(?:[eE][-+]\d+)?", cell):
                raise Refused("Write a whole number, in full, with no decimals or separators.") from refusal
            raise
        return [clean_line(*line._replace(heading=heading)) if heading else line]


def _guess(header: Header, cells: list[str], preview: Preview) -> tuple[str, dict[str, str]]:
    """The likeliest meaning of a column of rows or text, and the choices to offer."""
    by_notation = {RATED: "As its values say"} | _AS_TEXT
    if header.kind:
        return (ITEM, _AS_TEXT) if header.kind == ITEM else (RATED, by_notation)
    looks = {cell: _looks_like(cell) for cell in cells if not _NOTHING.fullmatch(cell)}
    if numbers := [_plain(cell) for cell, look in looks.items() if look == _BARE]:
        said = next((look for look in looks.values() if look in BARE_NUMBER), None)
        return said or preview.guess_kind(header.name, numbers), BARE_NUMBER | _AS_TEXT
    if set(looks.values()) != {_TEXT}:
        return RATED, by_notation
    if headers.SECRET.search(header.name):
        return UNDECIDED, {UNDECIDED: "Choose…"} | _AS_TEXT
    return ITEM if name_key(header.name) in headers.LISTS else NOTES, _AS_TEXT


def column_for(key: str, place: str, title: str, cells: list[str], preview: Preview) -> Column:
    """`cells` are the column's different values."""
    header, named = headers.read_header(title), headers.field_named(title)
    if named == ORDER:
        guess, options = ORDER, {ORDER: "The order of a sheet’s rows", SKIP: _AS_TEXT[SKIP]}
    elif named:
        guess, options = named, _AS_TEXT
    elif title:
        guess, options = _guess(header, cells, preview)
    else:
        guess, options = UNDECIDED, {UNDECIDED: "Choose…"} | _AS_TEXT
    label = f"{place} ({quoted(title)})" if title else place
    doubtful = not (named or header.kind or guess == RATED)
    hint = ", ".join(map(quoted, cells[:3]))
    meaning = preview.ask(key, title[:80] or place, options, guess, hint, doubtful=doubtful)
    if meaning == SKIP:
        preview.remarks.append(f"{label} is left out.")
    elif meaning == NOTES and not named:
        preview.remarks.append(f"{label} goes in the notes.")
    elif meaning == UNDECIDED:
        why = "looks private, and whoever sees a sheet sees its notes" if title else "has no header"
        preview.object(f"{label} holds {hint} but {why}. Say below what it is, or leave it out.")
    return Column(label, header, meaning)
