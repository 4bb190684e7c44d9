"""The words and cells that mean something in a sheet or a table of characters."""

import re
from typing import NamedTuple

from characters.models import ABILITY, ATTRIBUTE, ITEM, TRACKER
from characters.sheets import Line, clean_line
from common.text import name_key

NAME, CONCEPT, NOTES, GM_NOTE = "name", "concept", "notes", "gm_note"
ORDER, STATUS = "row order", "npc status"
NPC, HIDDEN_NPC = "NPC", "Hidden NPC"
_FIELDS = {
    **dict.fromkeys((NAME, "names", "character", "character name", "pc", "npc"), NAME),
    **dict.fromkeys(("pc name", "npc name", "char name", "character's name", "player character"), NAME),
    **dict.fromkeys((NOTES, "note"), NOTES),
    CONCEPT: CONCEPT,
    ORDER: ORDER,
    STATUS: STATUS,
}
_LISTS = ("gear", "equipment", "inventory", "items", "possessions", "talents", "spells", "languages")
_SECTIONS = {
    **dict.fromkeys(("abilities", "skills"), ABILITY),
    **dict.fromkeys(("attributes", "stats"), ATTRIBUTE),
    **dict.fromkeys(("trackers", "resources"), TRACKER),
    **dict.fromkeys(("background", "backstory", "description"), NOTES),
    **dict.fromkeys(_LISTS, ITEM),
}
RATED_KINDS = (ABILITY, ATTRIBUTE, TRACKER)

_KINDS = {ABILITY: ABILITY, ATTRIBUTE: ATTRIBUTE, TRACKER: TRACKER, "list": ITEM}
_DECLARED = re.compile(rf"(.*)(?<!\\)\(({'|'.join(_KINDS)})(?:: ?(.*))?\)", re.IGNORECASE)
_LIKE_A_KIND = rf"\((?={'|'.join(_KINDS)})"
_ITEM = re.compile(r"((?:\\[\\:]|[^:])*+):?(.*)")
_BETWEEN_ITEMS = re.compile(r"[,;](?![^()]{0,200}\))(?!\d{3})")


class Header(NamedTuple):
    """A column of rows. A list's column has a heading and no name."""

    name: str
    kind: str = ""
    heading: str = ""


def _escaped(text: str, special: str) -> str:
    return re.sub(rf"\\|{special}", r"\\\g<0>", text, flags=re.IGNORECASE)


def _unescaped(text: str) -> str:
    return re.sub(r"\\([\\:(])", r"\1", text)


def field_named(cell: str) -> str:
    return _FIELDS.get(name_key(cell[:40].replace("_", " ")).strip(" :*#\u200b\ufeff"), "")


def keyword(label: str) -> str:
    """The field or the kind of row that a label such as `Concept` or `Skills` stands for, or nothing."""
    named = field_named(label)
    return named if named in (NAME, CONCEPT, NOTES) else _SECTIONS.get(label[:40].lower().strip(" :"), "")


def read_header(cell: str) -> Header:
    """`Stealth`, `Silver (tracker)`, `Blades (ability: Combat)` or `Gear (list)`."""
    cell = " ".join(cell.split())
    if len(cell) > 300 or not (found := _DECLARED.fullmatch(cell)):
        return Header(cell)
    name, kind = found[1].strip(), _KINDS[name_key(found[2])] if found[2].isascii() else ""
    return Header("", ITEM, name) if kind == ITEM else Header(name, kind, _unescaped(found[3] or ""))


def header_of(line: Line) -> Header:
    return Header("" if line.kind == ITEM else line.name, line.kind, line.heading)


def write_header(header: Header) -> str:
    name, kind, heading = header
    if kind == ITEM:
        return f"{heading} (list)".strip()
    if heading:
        return f"{name} ({kind}: {_escaped(heading, _LIKE_A_KIND)})"
    plain = kind != TRACKER and not field_named(name) and read_header(name) == Header(name)
    return name if plain else f"{name} ({kind})"


def read_item(typed: str, heading: str) -> Line:
    """`Rope: 50 feet`. A backslash keeps a colon in the name."""
    found = _ITEM.match(typed)
    assert found
    return clean_line(ITEM, _unescaped(found[1]), found[2], heading)


def write_item(line: Line) -> str:
    name = _escaped(line.name, ":")
    return f"{name}: {line.value}" if line.value else name


def split_items(typed: str) -> list[str]:
    """One item a line; a lone line with no colon is a list with commas."""
    parts = typed.splitlines() if "\n" in typed or ":" in typed else _BETWEEN_ITEMS.split(typed)
    return [part for part in parts if part.strip()]
