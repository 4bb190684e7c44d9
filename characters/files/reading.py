"""From a file or pasted text, of any kind that can be imported, to its preview."""

import codecs
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from characters.files.document import from_document, parse_json
from characters.files.grids import NO_HEADER, grid_in
from characters.files.preview import MAX_BYTES, MAX_PORTRAITS, Doubt, Preview, TooLarge, check_count, quoted
from characters.files.tables import read_table
from characters.files.written import read_written
from characters.sheets import Sheet, clean_field
from common.errors import Refused
from common.jobs.running import progress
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
_PRIVATE = {"skip": "Leave it out", "public": "Put it in the notes, for everyone"}
# A code block, as copied from a chat.
_FENCED = re.compile(r"\s*```\w*(\r?\n.*)```", re.DOTALL)
# A first line of three cells or more.
_CELLS = re.compile(r"\s*+(?:(?:[^\t\n]++\t++){2}|(?:[^\n:\d,;]++[,;](?=\w)){2})")
_JSON = re.compile(r"\s*(?:\{|\[\s*[\[{\]])")


def _decode(data: bytes, preview: Preview) -> str:
    """Decode a file as text, asking for its alphabet if it is not Unicode."""
    from bs4 import UnicodeDammit  # Slow to load, and seldom needed.

    chosen = preview.answers.get("alphabet", "")
    alphabet = chosen if chosen in _ALPHABETS else "cp1252"
    read = UnicodeDammit(data, user_encodings=["utf-8", alphabet])
    text = read.unicode_markup or ""
    used = codecs.lookup(read.original_encoding or "utf-8").name
    if read.contains_replacement_characters or not used.startswith("utf"):
        hint = "This file is not Unicode. Change this if letters look wrong."
        preview.ask("alphabet", "Which alphabet is it in?", _ALPHABETS, "cp1252", hint, doubt=Doubt.UNSEEN)
        if read.contains_replacement_characters or used != codecs.lookup(alphabet).name:
            raise Refused(
                f"This is not text in the alphabet “{_ALPHABETS[alphabet]}”. "
                "Choose another, or save it as CSV UTF-8 or xlsx."
            )
    if "\0" in text:
        raise Refused("This is not text in a known encoding. Save it as CSV UTF-8 or xlsx.")
    return text


def _read_documents(data: object, preview: Preview) -> None:
    """Add the characters in parsed JSON, one or a list of them, to the preview."""
    if not isinstance(data, list):
        preview.add(from_document(data))
        return
    check_count(len(data))
    if sum(isinstance(each, dict) and "portrait" in each for each in data) > MAX_PORTRAITS:
        raise TooLarge(f"An import holds at most {MAX_PORTRAITS} portraits. Split this one in parts.")
    for number, document in enumerate(data, 1):
        progress(number, len(data))
        with preview.at(f"Character {number}"):
            preview.add(from_document(document))


def _read(data: bytes, filename: str, preview: Preview) -> None:
    """Tell whether the data is a workbook, JSON, a table or free text, and read it into the preview."""
    if len(data) > MAX_BYTES:
        raise TooLarge(f"An import is at most {MAX_BYTES // 1_000_000} MB. Split this one in parts.")
    for start, advice in _UNREADABLE.items():
        if data.startswith(start):
            raise Refused(advice)
    if data.startswith(b"PK\x03\x04"):
        from characters.files.workbooks import grid_in_workbook  # With openpyxl, 6 MiB.

        read_table(grid_in_workbook(data, preview), preview)
        return
    text = _decode(data, preview).removesuffix("\x1a") if data else ""
    if fenced := _FENCED.fullmatch(text.rstrip()):
        text = fenced[1]
    if not text.strip():
        raise Refused("There is nothing to read. Choose a file or paste a sheet.")
    if _JSON.match(text) or filename.endswith(".json"):
        _read_documents(parse_json(text), preview)
    elif grid := grid_in(text):
        read_table(grid, preview)
    elif filename.endswith((".csv", ".tsv")) or _CELLS.match(text):
        raise Refused(NO_HEADER)
    else:
        read_written(text, preview)


def _add_warnings(preview: Preview) -> None:
    """Point out what is probably not a character, such as a table's footer."""
    if not preview.sheets and not preview.problems:
        preview.problems.append("There are no characters in this.")
    if bare := [quoted(sheet.name) for sheet in preview.sheets if not sheet.lines]:
        preview.remarks.append(f"There are no rows for {listed(bare)}.")
    for name, count in Counter(sheet.name for sheet in preview.sheets).items():
        if count > 1:
            preview.remarks.append(f"{quoted(name)} is here {count} times, and makes {count} characters.")


def _as_own(sheet: Sheet, number: int, preview: Preview) -> Sheet:
    """Make a sheet one that a player can add, with no NPC status or GM's note, and remark on what went."""
    name = quoted(sheet.name)
    notes = sheet.notes
    if sheet.npc:
        preview.remarks.append(f"Only GMs have NPCs, so {name} will be yours, for everyone to see.")
    if sheet.gm_note:
        secret = quoted(sheet.gm_note)
        label = f"What is to be done with the private text about {name}?"
        hint = f"Everyone sees a sheet, and only a GM can write the GM’s note: {secret}"
        if preview.ask(f"private-{number}", label, _PRIVATE, "skip", hint, doubt=Doubt.OPEN) == "public":
            notes = clean_field("notes", f"{notes}\n\n{sheet.gm_note}")
        else:
            preview.remarks.append(f"What is private about {name} is left out: {secret}.")
    return replace(sheet, notes=notes, gm_note="", npc=False, hidden=False, face_only=False)


def understand(
    data: bytes,
    filename: str = "",
    answers: Mapping[str, str] | None = None,
    *,
    has_attributes: bool = True,
    for_gm: bool = True,
) -> Preview:
    """Reads a file or pasted text into a preview. It never refuses: what is wrong is among the problems."""
    preview = Preview(answers or {}, has_attributes, for_gm)
    try:
        _read(data, filename.lower(), preview)
        if not for_gm:
            preview.sheets = [_as_own(each, number, preview) for number, each in enumerate(preview.sheets, 1)]
    except Refused as refusal:
        preview.problems.append(refusal.message)
    else:
        _add_warnings(preview)
    return preview
