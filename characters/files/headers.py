"""The words and cells that mean something in a sheet or a table of characters."""

import re
from typing import NamedTuple

from characters.aims import Aim, clean_aim
from characters.effects import Effect, clean_effect
from characters.models import ABILITY, ATTRIBUTE, CONDITION, ITEM, TRACKER
from characters.services.template import STARTERS
from characters.sheets import Line, clean_line
from characters.shorthand import NOTATION, plain, starts_with_row
from common.text import name_key

NAME = "name"
CONCEPT = "concept"
NOTES = "notes"
GM_NOTE = "gm_note"
ORDER = "row order"
STATUS = "npc status"
TAGS = "tags"
DIFFICULTY = "npc difficulty"
TARGET = "npc target"
NPC = "NPC"
HIDDEN_NPC = "Hidden NPC"
FACE_ONLY_NPC = "Face-only NPC"
_FIELDS = {
    **dict.fromkeys((NAME, "names", "character", "character name", "pc", "npc"), NAME),
    **dict.fromkeys(("pc name", "npc name", "char name", "character's name", "player character"), NAME),
    **dict.fromkeys((NOTES, "note"), NOTES),
    CONCEPT: CONCEPT,
    ORDER: ORDER,
    STATUS: STATUS,
    DIFFICULTY: DIFFICULTY,
    TARGET: TARGET,
    "character tags": TAGS,
}
BELONGINGS = ("gear", "equipment", "inventory", "items", "possessions")
_SECTIONS = {
    **dict.fromkeys(("abilities", "skills", "ratings"), ABILITY),
    **dict.fromkeys(("attributes", "stats"), ATTRIBUTE),
    **dict.fromkeys(("trackers", "resources"), TRACKER),
    **dict.fromkeys(("background", "backstory", "description"), NOTES),
    **dict.fromkeys((*BELONGINGS, "talents", "spells", "languages"), ITEM),
}
RATED_KINDS = (ABILITY, ATTRIBUTE, TRACKER)
TRACKED = re.compile(
    r"\b(?:health|hp|hit|wounds|stress|fatigue|mana|xp|experience|level|age|gold|silver|copper|gp|coins|money"
    r"|cash|credits|ammo|arrows|fuel|supplies)\b"
)
_STARTING = ", ".join(rows for starter in STARTERS.values() for rows in starter.values()).lower()
_COMMON = set(re.sub(r" \d[^,]*", "", _STARTING).split(", "))
SURELY = "surely"
PERHAPS = "perhaps"

_KINDS = {ABILITY: ABILITY, ATTRIBUTE: ATTRIBUTE, TRACKER: TRACKER, "list": ITEM, CONDITION: CONDITION}
_DECLARED = re.compile(rf"(.*)(?<!\\)\(({'|'.join(_KINDS)})(?:: ?(.*))?\)", re.IGNORECASE)
_LIKE_A_KIND = rf"\((?={'|'.join(_KINDS)})"
_ITEM = re.compile(r"((?:\\[\\:]|[^:])*+):?(.*)")
# After a name: `×3 [+1 step +2 pips on Blades | Bows; off]`.
_QUANTITY = re.compile(r"(.+) ×([0-9]{1,6})")
_EFFECT = re.compile(
    r"(.{1,90}) \[(?=[-+;])(?:([-+][0-9]+) steps?)? ?(?:([-+][0-9]+) pips?)?"
    r"(?: on (.+?))?(?:; (on|off|scene))?\]"
)
# After those: `[rolls Blades | takes 1d6+1 | Health]`, or with `adds 1d4` or `gives Tangled`.
_AIM_PART = r"((?:\\.|[^\\|\[\]])+?)"
_AIM = re.compile(rf"(.+) \[rolls {_AIM_PART}(?: \| (takes|adds|gives) {_AIM_PART}(?: \| {_AIM_PART})?)?\]")
_LONGEST = 3000
_BETWEEN_ITEMS = re.compile(r"[,;](?![^()]{0,200}\))(?!\d{3})")


class Header(NamedTuple):
    """What a column's header says: a row's name, kind and heading. A list's has a heading and no name."""

    name: str
    kind: str = ""
    heading: str = ""


def _escaped(text: str, special: str) -> str:
    """Put a backslash before each backslash and each match of `special`."""
    return re.sub(rf"\\|{special}", r"\\\g<0>", text, flags=re.IGNORECASE)


def _unescaped(text: str) -> str:
    """Remove the backslash that escapes a backslash, colon or opening bracket."""
    return re.sub(r"\\([\\:(])", r"\1", text)


def field_named(cell: str) -> str:
    """The field of a sheet that a header such as `Character name` stands for, or nothing."""
    return _FIELDS.get(name_key(cell[:40].replace("_", " ")).strip(" :*#\u200b\ufeff"), "")


def keyword(label: str) -> str:
    """The field or the kind of row that a label such as `Concept` or `Skills` stands for, or nothing."""
    named = field_named(label)
    return named if named in (NAME, CONCEPT, NOTES) else _SECTIONS.get(label[:40].lower().strip(" :"), "")


def is_common(name: str) -> bool:
    """Whether many sheets have a rating of this name."""
    return name.lower() in _COMMON or bool(TRACKED.fullmatch(name.lower()))


def rating_name(typed: str) -> str:
    """The name in a typed rating, in lower case: `stealth` for `Stealth 2d8`."""
    return re.split(r"[\s:=.(][-+]?d?\d", plain(typed[:200]).lower(), maxsplit=1)[0].rstrip(" :=.-")


def shape_of(typed: str) -> str:
    """Whether words are a rating: SURELY as `Stealth 2d8` and `Might 3` are, PERHAPS as `Guard 2`, or not."""
    if not starts_with_row(typed):
        return ""
    name = rating_name(typed)
    is_short = len(name.split()) <= 3
    is_notation = NOTATION.search(typed) or re.search(r"\d of \d", typed)
    return (
        SURELY
        if is_short and (is_notation or is_common(name))
        else PERHAPS
        if is_short or is_notation
        else ""
    )


def read_header(cell: str) -> Header:
    """Parses a header: `Stealth`, `Silver (tracker)`, `Blades (ability: Combat)` or `Gear (list)`."""
    cell = " ".join(cell.split())
    if len(cell) > 300 or not (found := _DECLARED.fullmatch(cell)):
        return Header(cell)
    name = found[1].strip()
    kind = _KINDS[name_key(found[2])] if found[2].isascii() else ""
    if kind == CONDITION:
        return Header("", CONDITION)
    return Header("", ITEM, name) if kind == ITEM else Header(name, kind, _unescaped(found[3] or ""))


def header_of(line: Line) -> Header:
    """The header of the spreadsheet column in which this line belongs."""
    return Header("" if line.kind in (ITEM, CONDITION) else line.name, line.kind, line.heading)


def write_header(header: Header) -> str:
    """A column header as text, with its kind in brackets unless the bare name reads back the same."""
    name, kind, heading = header
    if kind == ITEM:
        return f"{heading} (list)".strip()
    if kind == CONDITION:
        return "Conditions (condition)"
    if heading:
        return f"{name} ({kind}: {_escaped(heading, _LIKE_A_KIND)})"
    is_plain = kind != TRACKER and not field_named(name) and read_header(name) == Header(name)
    return name if is_plain else f"{name} ({kind})"


def read_item(typed: str, heading: str, kind: str = ITEM) -> Line:
    """Parses an item or condition, such as `Rope ×2: 50 feet`. A backslash keeps a colon in the name."""
    found = _ITEM.match(typed)
    assert found
    name = _unescaped(found[1]).strip()
    quantity = "1"
    effect = None
    state = ""
    aim = None
    if len(name) < _LONGEST and (aimed := _AIM.fullmatch(name)):
        name = aimed[1]
        aim = _read_aim(*(re.sub(r"\\(.)", r"\1", part) for part in aimed.groups("")[1:]))
    if len(name) < _LONGEST and (does := _EFFECT.fullmatch(name)):
        name, steps, pips, on, state = does.groups("")
        named = [each.replace("\\|", "|") for each in on.split(" | ")] if on else []
        active = {"on": True, "off": False}.get(state)
        effect = clean_effect(steps.lstrip("+"), pips.lstrip("+"), named, active)
    if counted := _QUANTITY.fullmatch(name):
        name, quantity = counted.groups()
    return clean_line(kind, name, found[2], heading, "", quantity, effect, state == "scene", aim)


def _read_aim(rating: str, verb: str, what: str, tracker: str) -> Aim:
    """The aim that the parts of `[rolls Blades | takes 1d6+1 | Health]` give."""
    if verb == "gives":
        return clean_aim(rating, tracker=tracker, condition=what)
    return clean_aim(rating, what, tracker, heals=verb == "adds")


def _write_aim(aim: Aim | None) -> str:
    """An aim as a suffix in square brackets, or "" if there is none."""
    if aim is None:
        return ""
    verb = "gives" if aim.condition else "adds" if aim.heals else "takes"
    what = aim.condition or aim.dice
    parts = filter(None, [f"rolls {aim.rating}", what and f"{verb} {what}", aim.tracker])
    return " [" + " | ".join(_escaped(part, r"[|\[\]]") for part in parts) + "]"


def _write_effect(line: Line) -> str:
    """A line's effect as a suffix in square brackets, or "" if there is nothing to say."""
    steps, pips, on, active = line.effect or Effect()
    sizes = [
        f"{by:+} {unit}{'' if abs(by) == 1 else 's'}" for by, unit in ((steps, "step"), (pips, "pip")) if by
    ]
    does = " ".join([*sizes, "on", " | ".join(name.replace("|", "\\|") for name in on)] if on else sizes)
    state = "; scene" if line.ends_with_scene else {None: "", True: "; on", False: "; off"}[active]
    return f" [{does}{state}]" if does or state else ""


def write_item(line: Line) -> str:
    """An item or condition as the text that `read_item` reads.

    A name that looks as if it had a quantity or an effect is always followed by its real quantity.
    """
    is_plain = line.quantity == 1 and not ("[" in line.name or _QUANTITY.fullmatch(line.name))
    quantity = "" if is_plain else f" ×{line.quantity}"
    name = _escaped(line.name + quantity + _write_effect(line) + _write_aim(line.aim), ":")
    return f"{name}: {line.value}" if line.value else name


def split_items(typed: str) -> list[str]:
    """Splits a list into its items: one a line, or at the commas of a lone line with no colon."""
    parts = typed.splitlines() if "\n" in typed or ":" in typed else _BETWEEN_ITEMS.split(typed)
    return [part for part in parts if part.strip()]
