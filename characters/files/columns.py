"""What each column of a table means, and the rows that its cells make."""

import re
from functools import cache

from characters.files import headers, private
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
    Header,
)
from characters.files.preview import AMOUNT_OR_SCORE, BARE_NUMBER, Doubt, Preview, quoted
from characters.models import ATTRIBUTE, CONDITION, FACE, HIDDEN, ITEM, SHEET, TRACKER
from characters.sheets import Line, clean_line
from characters.shorthand import NOTATION, amount_in, kind_of, line_from, plain
from common.errors import Refused
from common.text import name_key
from rules.errors import RulesError

RATED = "rated"
ROWS = "rows"
SKIP = "skip"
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
_RATED = {RATED: "As its values say"}
_SETTINGS = {
    ORDER: "The order of a sheet’s rows",
    TAGS: "Tags",
    STATUS: "Who is an NPC, or hidden",
    DIFFICULTY: "The difficulty of rolls aimed at an NPC",
    TARGET: "The target of rolls aimed at an NPC",
}
_NOTHING = re.compile(r"[-–—]+|n/?a|none|null", re.IGNORECASE)
_WHOLE = re.compile(r"(-?\d+)[.,]00?")
_DATE = re.compile(
    r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}(?:[ T].*)?|\d{1,2}:\d\d(?::\d\d)?(?: ?[ap]m)?"
    r"|\d{1,2}[-. /]+[^\W\d]{3,4}\.?(?:[- /]\d{2,4})?|[^\W\d]{3,4}[-/]\d{1,2}",
    re.IGNORECASE,
)
_DECIMAL = re.compile(r"-?\d[\d., ]*(?:[.,]| (?=\d{3}))\d+(?:[eE][-+]\d+)?")
_MISREAD = {
    _DATE: "This is a date or time. Spreadsheets make one of 7/9 or 3 A; type 7 of 9, or '3 A instead.",
    _DECIMAL: "Write a whole number, in full, with no decimals. A thousand is 1000 or 1,000.",
}
_NEARLY_NOTATION = re.compile(
    r"(?=\D*\d)[-−+$€£\d\s.,/%dh]+|[\d:]+ ?[ap]?m?|\d+(?:-|\. )[a-z]{3}|[a-z]{3}-\d+"
    r"|[\d.,]+e[-+]\d+",
    re.IGNORECASE,
)
_TEXT = "text"
_BARE = "bare"


def looks_like(cell: str) -> str:
    """What a cell seems to hold: a kind of row, a bare number, text, or RATED for a mistyped value."""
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


class Column:
    """A table's column with its meaning. `lines` turns one of its cells into rows of a sheet."""

    def __init__(self, label: str, header: Header, meaning: str, preview: Preview) -> None:
        self.label = label
        self.header = header
        self.meaning = meaning
        self.preview = preview
        self.lines = cache(self._lines)  # A column repeats a few values many times.

    def _lines(self, cell: str) -> list[Line]:
        """Read one cell as sheet lines, according to what this column means."""
        name, kind, heading = self.header
        if self.meaning == ITEM and kind in (ITEM, CONDITION):
            return [headers.read_item(part, heading, kind) for part in cell.splitlines() if part.strip()]
        if _NOTHING.fullmatch(cell):
            return []
        if self.meaning == ITEM:
            return list(self.preview.entries(cell, name))
        if self.meaning == ROWS:
            return list(self.preview.rows(cell, headers.keyword(name)))
        bare_number = TRACKER if self.meaning == TRACKER else ATTRIBUTE
        value = _plain(cell)
        if not kind and self.meaning in BARE_NUMBER and (amount := amount_in(name, value)):
            kind = self.meaning
            value = amount if self.meaning == TRACKER else value
        try:
            line = line_from(name, value, kind or None, bare_number=bare_number)
        except Refused as refusal:
            advice = next((said for misread, said in _MISREAD.items() if misread.fullmatch(cell)), "")
            raise Refused(advice or refusal.message) from refusal
        return [clean_line(*line._replace(heading=heading)) if heading else line]


def _guess(title: str, group: str, cells: list[str], preview: Preview) -> tuple[str, dict[str, str], Doubt]:
    """The likeliest meaning of a column, and the choices to offer besides those for any text."""
    header = headers.read_header(title)
    named = headers.field_named(title)
    if not title:
        return SKIP, {}, Doubt.OPEN
    said = set(map(name_key, cells))
    if said <= STATUSES.keys() and (name_key(title) == "hidden" or any("npc" in each for each in said)):
        named = named or ("" if header.kind else STATUS)
    if named in _SETTINGS:
        return named, {named: _SETTINGS[named]}, Doubt.NONE
    if named:
        return GM_NOTE if private.is_private(group) else named, {}, Doubt.NONE
    if header.kind:
        return (ITEM, {}, Doubt.NONE) if header.kind in (ITEM, CONDITION) else (RATED, _RATED, Doubt.NONE)
    looks = {cell: looks_like(cell) for cell in cells if not _NOTHING.fullmatch(cell)}
    if private.is_private(group) or (private.is_private(title) and _TEXT in looks.values()):
        return GM_NOTE, _RATED, Doubt.SHOWN
    if any(amount_in(title, _plain(cell)) for cell in looks):
        return TRACKER, AMOUNT_OR_SCORE, Doubt.OPEN
    if numbers := [_plain(cell) for cell, look in looks.items() if look == _BARE]:
        kind = next((look for look in (*looks.values(), headers.keyword(group)) if look in BARE_NUMBER), None)
        return kind or preview.guess_kind(title, numbers), BARE_NUMBER, Doubt.SHOWN
    if set(looks.values()) != {_TEXT}:
        return RATED, _RATED, Doubt.NONE
    section = headers.keyword(title)
    shapes = set(map(headers.shape_of, looks))
    if section == ITEM:
        return ITEM, {}, Doubt.SHOWN
    if shapes == {headers.SURELY} or (section in headers.RATED_KINDS and any(shapes)):
        return ROWS, {}, Doubt.SHOWN
    return NOTES, {}, Doubt.OPEN if headers.SURELY in shapes else Doubt.SHOWN


def column_for(place: str, title: str, group: str, cells: list[str], preview: Preview) -> Column:
    """Guesses what a column means, and asks about that in the preview.

    `group` is the merged cell above the header, and `cells` are the column's different values.
    """
    guess, options, doubt = _guess(title, group, cells, preview)
    label = f"{place} ({quoted(title)})" if title else place
    hint = ", ".join(map(quoted, cells[:3]))
    asked = f"What is in {label[0].lower()}{label[1:]}?" if doubt == Doubt.OPEN else title[:80]
    meaning = preview.ask(place.replace(" ", "-"), asked, options | _AS_TEXT, guess, hint, doubt=doubt)
    if meaning == GM_NOTE:
        preview.remark_secret(label, "".join(cells[:1]))
    elif meaning == SKIP or (meaning == NOTES and not headers.field_named(title)):
        preview.remarks.append(f"{label} {'is left out' if meaning == SKIP else 'goes in the notes'}.")
    return Column(label, headers.read_header(title), meaning, preview)
