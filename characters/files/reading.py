"""From a file or pasted text, of any kind that can be imported, to its preview."""

import re
from collections import Counter
from collections.abc import Mapping

from characters.files.document import from_document, parse_json
from characters.files.grids import NO_HEADER, grid_in
from characters.files.preview import MAX_BYTES, Preview, TooLarge, check_count, quoted
from characters.files.prose import read_prose
from characters.files.tables import read_table
from characters.files.workbooks import grid_in_workbook
from common.errors import Refused
from common.text import listed

# A few names are too little to tell these apart by, so the preview asks.
_ALPHABETS = {
    "cp1252": "Western European (Windows)",
    "mac_roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp932": "Japanese",
    "cp949": "Korean",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
}
_UNREADABLE = {
    b"\xd0\xcf\x11\xe0": "This is an old xls file, or one with a password. Save it as plain xlsx or CSV.",
    b"%PDF": "A PDF cannot be read. Copy its text and paste that.",
    b"{\\rtf": "Rich text cannot be read. Copy its text and paste that.",
    b"\x89PNG": "A picture cannot be read. Type the sheet out instead.",
    b"\xff\xd8\xff": "A picture cannot be read. Type the sheet out instead.",
}
# A code block, as copied from a chat.
_FENCED = re.compile(r"\s*```\w*(\r?\n.*)```", re.DOTALL)
_JSON = re.compile(r"\s*(?:\{|\[\s*[\[{\]])")


def _decode(data: bytes, preview: Preview) -> str:
    from bs4 import UnicodeDammit  # Here, to keep it out of an idle server's memory.

    alphabet = preview.answers.get("alphabet", "")
    read = UnicodeDammit(data, user_encodings=["utf-8", alphabet if alphabet in _ALPHABETS else "cp1252"])
    text = read.unicode_markup or ""
    garbled = bool(text) and read.contains_replacement_characters
    if garbled or not (read.original_encoding or "").startswith("utf"):
        hint = "This file is not Unicode. Change this if letters look wrong."
        preview.ask("alphabet", "Alphabet", _ALPHABETS, "cp1252", hint)
    if garbled or "\0" in text:
        raise Refused("This is not text in a known encoding. Save it as CSV UTF-8 or xlsx.")
    return text


def _read_documents(data: object, preview: Preview) -> None:
    if not isinstance(data, list):
        preview.add(from_document(data))
        return
    check_count(len(data))
    for number, document in enumerate(data, 1):
        with preview.at(f"Character {number}"):
            preview.add(from_document(document))


def _read(data: bytes, filename: str, preview: Preview) -> None:
    if len(data) > MAX_BYTES:
        raise TooLarge(f"An import is at most {MAX_BYTES // 1_000_000} MB. Split this one in parts.")
    for start, advice in _UNREADABLE.items():
        if data.startswith(start):
            raise Refused(advice)
    if data.startswith(b"PK\x03\x04"):
        read_table(grid_in_workbook(data, preview), preview)
        return
    text = _decode(data, preview).removesuffix("\x1a")
    if fenced := _FENCED.fullmatch(text.rstrip()):
        text = fenced[1]
    if not text.strip():
        raise Refused("There is nothing to read. Choose a file or paste a sheet.")
    if _JSON.match(text) or filename.endswith(".json"):
        _read_documents(parse_json(text), preview)
    elif grid := grid_in(text):
        read_table(grid, preview)
    elif filename.endswith((".csv", ".tsv")) or re.match(r"\s*+(?:[^\t\n]++\t++){2}", text):
        raise Refused(NO_HEADER)
    else:
        read_prose(text, preview)


def _look_over(preview: Preview) -> None:
    """Point out what is probably not a character, such as a table's footer."""
    if not preview.sheets and not preview.problems:
        preview.problems.append("There are no characters in this.")
    if bare := [quoted(sheet.name) for sheet in preview.sheets if not sheet.lines]:
        preview.remarks.append(f"There are no rows for {listed(bare)}.")
    for name, count in Counter(sheet.name for sheet in preview.sheets).items():
        if count > 1:
            preview.remarks.append(f"{quoted(name)} is here {count} times, and makes {count} characters.")


def understand(
    data: bytes, filename: str = "", answers: Mapping[str, str] | None = None, *, has_attributes: bool = True
) -> Preview:
    """Never refuses: what is wrong is among the preview's problems."""
    preview = Preview(answers or {}, has_attributes)
    try:
        _read(data, filename.lower(), preview)
    except Refused as refusal:
        preview.problems.append(refusal.message)
    else:
        _look_over(preview)
    return preview
