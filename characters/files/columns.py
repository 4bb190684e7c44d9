"""What each column of a table means, and the rows that its cells make."""

import re
from dataclasses import dataclass, field

from characters.files import headers, private
from characters.files.headers import CONCEPT, GM_NOTE, NAME, NOTES, ORDER, STATUS, TAGS, Header
from characters.files.preview import AMOUNT_OR_SCORE, BARE_NUMBER, UNDECIDED, Preview, quoted
from characters.models import ATTRIBUTE, CONDITION, FACE, HIDDEN, ITEM, SHEET, TRACKER
from characters.sheets import Line, clean_line
from characters.shorthand import NOTATION, amount_in, kind_of, line_from, plain, read_rows, starts_with_row
from common.errors import Refused
from common.text import name_key
from rules.errors import RulesError

RATED, ROWS, SKIP = "rated", "rows", "skip"
# What a cell of the NPC status says: whether the character is an NPC, and how much of it is shown.
STATUSES = {
    headers.NPC.lower(): (True, SHEET),
    headers.FACE_ONLY_NPC.lower(): (True, FACE),
    **dict.fromkeys((headers.HIDDEN_NPC.lower(), "hidden", "yes", "true", "x"), (True, HIDDEN)),
    **dict.fromkeys(("", "pc", "no", "false", "-"), (False, SHEET)),
}
_AS_TEXT = {
    NOTES: "Part of the notes",
    GM_NOTE: "Part of the GM’s note",
    ITEM: "A list",
    ROWS: "Names with their values",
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
    cell = plain(cell)
    return whole[1] if (whole := _WHOLE.fullmatch(cell)) else cell


@dataclass
class Column:
    label: str
    header: Header
    meaning: str
    preview: Preview
    # A column repeats a few values many times.
    _known: dict[str, list[Line]] = field(default_factory=dict)

    def lines(self, cell: str) -> list[Line]:
        if cell not in self._known:
            read = {ITEM: self._items, ROWS: self._rows}.get(self.meaning, self._rating)
            self._known[cell] = read(cell)
        return self._known[cell]

    def _items(self, cell: str) -> list[Line]:
        _, kind, heading = self.header
        if kind in (ITEM, CONDITION):
            return [headers.read_item(part, heading, kind) for part in cell.splitlines() if part.strip()]
        parts = [] if _NOTHING.fullmatch(cell) else headers.split_items(cell)
        return [headers.read_item(part, self.header.name) for part in parts]

    def _rows(self, cell: str) -> list[Line]:
        if _NOTHING.fullmatch(cell):
            return []
        section = headers.keyword(self.header.name)
        return list(read_rows(cell, lambda name, value: self.preview.row(name, value, section)))

    def _rating(self, cell: str) -> list[Line]:
        if _NOTHING.fullmatch(cell):
            return []
        name, kind, heading = self.header
        bare_number = TRACKER if self.meaning == TRACKER else ATTRIBUTE
        value = _plain(cell)
        if not kind and self.meaning in BARE_NUMBER and (amount := amount_in(name, value)):
            kind, value = self.meaning, amount if self.meaning == TRACKER else value
        try:
            line = line_from(name, value, kind or None, bare_number=bare_number)
        except Refused as refusal:
            if _DATE.fullmatch(cell):
                raise Refused(
                    "This is a date or time. Spreadsheets make one of 7/9 or 3 A; type 7 of 9, or '3 A with "
                    "an apostrophe first."
                ) from refusal
            if re.fullmatch(r"-?\d[\d., ]*(?:[.,]| (?=\d{3}))\d+(?:[eE][-+]\d+)?", cell):
                raise Refused(
                    "Write a whole number, in full, with no decimals. A thousand is 1000 or 1,000."
                ) from refusal
            raise
        return [clean_line(*line._replace(heading=heading)) if heading else line]


def _is_status(title: str, cells: list[str]) -> bool:
    said = {name_key(cell) for cell in cells}
    return said <= STATUSES.keys() and (name_key(title) == "hidden" or any("npc" in each for each in said))


def _guess(header: Header, group: str, cells: list[str], preview: Preview) -> tuple[str, dict[str, str]]:
    """The likeliest meaning of a column of rows or text, and the choices to offer."""
    by_notation = {RATED: "As its values say"} | _AS_TEXT
    if header.kind:
        return (ITEM, _AS_TEXT) if header.kind in (ITEM, CONDITION) else (RATED, by_notation)
    looks = {cell: _looks_like(cell) for cell in cells if not _NOTHING.fullmatch(cell)}
    if private.is_private(group) or (private.is_private(header.name) and _TEXT in looks.values()):
        return GM_NOTE, by_notation
    if any(amount_in(header.name, _plain(cell)) for cell in looks):
        return UNDECIDED, AMOUNT_OR_SCORE | _AS_TEXT
    if numbers := [_plain(cell) for cell, look in looks.items() if look == _BARE]:
        said = next((look for look in (*looks.values(), headers.keyword(group)) if look in BARE_NUMBER), None)
        return said or preview.guess_kind(header.name, numbers), BARE_NUMBER | _AS_TEXT
    section = headers.keyword(header.name)
    holds_rows = [starts_with_row(cell) and (section or NOTATION.search(cell)) for cell in looks]
    if any(holds_rows) and (section in headers.RATED_KINDS or (not section and all(holds_rows))):
        return ROWS, _AS_TEXT
    if set(looks.values()) != {_TEXT}:
        return RATED, by_notation
    return ITEM if section == ITEM else NOTES, _AS_TEXT


def column_for(place: str, title: str, group: str, cells: list[str], preview: Preview) -> Column:
    """`group` is the merged cell above the header, and `cells` are the column's different values."""
    header, named = headers.read_header(title), headers.field_named(title)
    if named == ORDER:
        guess, options = ORDER, {ORDER: "The order of a sheet’s rows", SKIP: _AS_TEXT[SKIP]}
    elif named == TAGS:
        guess, options = TAGS, {TAGS: "Tags"} | _AS_TEXT
    elif named == STATUS or (not named and not header.kind and _is_status(title, cells)):
        guess, options = STATUS, {STATUS: "Who is an NPC, or hidden"} | _AS_TEXT
    elif named:
        guess, options = GM_NOTE if private.is_private(group) else named, _AS_TEXT
    elif title:
        guess, options = _guess(header, group, cells, preview)
    else:
        guess, options = UNDECIDED, {UNDECIDED: "Choose…"} | _AS_TEXT
    label = f"{place} ({quoted(title)})" if title else place
    doubtful = not (named or header.kind or guess == RATED)
    hint = ", ".join(map(quoted, cells[:3]))
    meaning = preview.ask(
        place.replace(" ", "-"), title[:80] or place, options, guess, hint, doubtful=doubtful
    )
    if meaning == SKIP:
        preview.remarks.append(f"{label} is left out.")
    elif meaning == NOTES and not named:
        preview.remarks.append(f"{label} goes in the notes.")
    elif meaning == GM_NOTE:
        preview.remark_secret(label, cells[0])
    elif meaning == UNDECIDED:
        why = "its letters may be units or scales" if title else "has no header"
        preview.object(f"{label} holds {hint} but {why}. Say what it is, or leave it out.")
    return Column(label, header, meaning, preview)
