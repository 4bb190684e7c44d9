"""Sheets typed in a line: `Deckhand: Blades d8+d10, Might 3+h, Health 6/6, Hook (Blades 1d4)`."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from characters.aims import read_aimed
from characters.files import private
from characters.models import ABILITY, ATTRIBUTE, ITEM, TRACKER
from characters.sheets import MAX_ROWS, Line, Sheet, clean_difficulty, clean_line, clean_sheet, clean_target
from common import text
from common.errors import Refused
from rules.errors import RulesError
from rules.notation import parse_rating
from rules.scores import HUMAN
from rules.twodx import Ability

# A comma belongs to its part when it is between two dice, inside a number or inside brackets.
_BETWEEN = re.compile(
    r"[\n|·•]|[;,](?![^()\n]{0,80}\))(?!(?<=\d,)(?:\s*1?d\d+\s*(?:[,;.\n]|$)|\d{3}\b))", re.IGNORECASE
)
_VALUE = r"(?=[(\[]?[-−–+－]?(?:[dｄ] ?)?\d)(?![(\[]?\d+(?:st|nd|rd|th)\b)"
_AFTER_COLON = re.compile(rf"[:：=] ?{_VALUE}", re.IGNORECASE)
_AFTER_SPACE = re.compile(rf"(?: |\.\.)(?!d \d){_VALUE}", re.IGNORECASE)
_WHOLE = r"-?(?:\d{1,3}(?:[, ]\d{3})+|\d+)"
_NUMBER = re.compile(_WHOLE)
_WITH_MAXIMUM = re.compile(rf"({_WHOLE}) ?(?:/|of|out of) ?({_WHOLE})(?: counts (up|down))?", re.IGNORECASE)
_WITH_LETTER = re.compile(rf"({_WHOLE}) ?([a-z])", re.IGNORECASE)
_MEASURED = re.compile(
    r"\b(?:gold|silver|copper|coins?|money|cash|purse|wealth|credits|price|cost|speed|move|movement|range"
    r"|height|weight|length)\b",
    re.IGNORECASE,
)
# Full-width letters, digits and signs, and the dashes that are typed for a minus.
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | dict.fromkeys(map(ord, "−–"), ord("-"))
# What is surely a value, and so no part of a name.
NOTATION = re.compile(r"(?:\b|\d)d(?:[2468]|1[02]|20)\b|\+ ?d\d|\d ?\+ ?[h1]\b|\d/\d", re.IGNORECASE)
_STRAY_NUMBER = re.compile(r"\b\d+\b|\d$")
_SEVERAL_NUMBERS = re.compile(r"[,;].*\d|\d[,;]|\d [A-Z]$")
# What a foe's line says of rolls that are aimed at it. With any other value, these names are rows.
_FOE_TERMS = {"difficulty": re.compile("[1-4]"), "target": re.compile(r"\d{1,4}(?: ?[A-Z])?")}
_FOE_TERM = "term"


def plain(value: str) -> str:
    """The value with ASCII for full-width characters and minus signs, and with single spaces."""
    return " ".join(value.translate(_PLAIN).split())


def amount_in(name: str, value: str) -> str:
    """The number in a value such as `120g`, if its letter may be a unit and not a scale."""
    if not (found := _WITH_LETTER.fullmatch(value)) or found[2] in "bBh":
        return ""
    signs = (value != f"{found[1]} {found[2].upper()}", found[2].upper() > "F", bool(_MEASURED.search(name)))
    return found[1] if sum(signs) >= 2 else ""


def kind_of(value: str, bare_number: str = ATTRIBUTE) -> str:
    """What a `plain` value's notation says that it is. Raises RulesError if it is no notation."""
    if _WITH_MAXIMUM.fullmatch(value):
        return TRACKER
    if _NUMBER.fullmatch(value):
        return bare_number if len(value) < 4 else TRACKER  # Nobody's rank is in the thousands.
    return ABILITY if isinstance(parse_rating(value), Ability) else ATTRIBUTE


def line_from(name: str, value: str, kind: str | None = None, *, bare_number: str = ATTRIBUTE) -> Line:
    """The row that a value makes: of `kind`, or else of the kind that its notation says."""
    value = plain(value)
    if kind is None and (amount := amount_in(name, value)):
        raise Refused(
            f"“{value}” may be an amount or a score on scale {value[-1].upper()}. "
            f"Write {amount} for an amount. Add such a score on the sheet itself.",
            field="value",
        )
    counts_up = None
    if both := _WITH_MAXIMUM.fullmatch(value):
        value = f"{both[1]}/{both[2]}"
        counts_up = both[3].lower() == "up" if both[3] else None
    with text.refusals_at("value"):
        return clean_line(kind or kind_of(value, bare_number), name, value, counts_up=counts_up)


def _name_and_value(part: str) -> tuple[str, str]:
    """Splits a typed row into its name and its value.

    The value starts at the first number, or `Might 3 Wits 4` would pass for one row.
    """
    gap = _AFTER_COLON.search(part) or _AFTER_SPACE.search(part)
    name, value = (part[: gap.start()], part[gap.end() :]) if gap else (part, "")
    if NOTATION.search(name) or (not gap and _STRAY_NUMBER.search(name)):
        raise Refused("Write a name, a space and a value, with a comma before the next name.")
    value = value.removesuffix(".")
    if value[:1] + value[-1:] in ("()", "[]"):
        value = value[1:-1]
    return name.rstrip(" :：=.-–—"), plain(value)


def _read(part: str, make: Callable[[str, str], Line], *, needs_value: bool) -> Line:
    """Split one typed row into its name and value, and make a line of them with `make`."""
    name, value = _name_and_value(part)
    if needs_value and not value:
        raise Refused("It needs a value, as in Blades d8+d10, Might 3+h or Health 6/6.")
    try:
        return make(name, value)
    except Refused as refusal:
        if re.search(r"[^\W\d]{3}.*\d", value):
            raise Refused(
                "Put a comma between two rows, or a colon after a name that holds a number."
            ) from refusal
        raise


def _names_in(parts: list[str]) -> Iterator[str]:
    """The names of those typed rows that have a value."""
    for part in parts[:MAX_ROWS]:
        with suppress(Refused):
            name, value = _name_and_value(" ".join(part[: text.LINE].split()))
            if name and value:
                yield name


def _row_or_item(part: str, make: Callable[[str, str], Line], parts: list[str]) -> Line:
    """Reads a typed row. Only what is no name and value can be an aimed item, so `Blades (2d8)` is not."""
    try:
        return _read(part, make, needs_value=True)
    except Refused:
        if not (aimed := read_aimed(part, _names_in(parts))):
            raise
    name, aim = aimed
    if NOTATION.search(name):
        raise Refused("Put a comma before the item’s name, as in Health 6/6, Hook (Blades 1d4).")
    return clean_line(ITEM, name, aim=aim)


def starts_with_row(typed: str) -> bool:
    """Whether the text starts with a name and a value.

    Only the first part is judged, so that a mistake in a later one is reported and not taken for words.
    """
    first = " ".join(_BETWEEN.split(typed[: text.LINE], maxsplit=1)[0].split())
    try:
        name, value = _name_and_value(first)
        is_named = name and not _NUMBER.fullmatch(name)  # Or `1 200` would be a row.
        return bool(is_named and value and (amount_in(name, value) or kind_of(value)))
    except (Refused, RulesError):
        return False


def read_rows(typed: str, make: Callable[[str, str], Line], *, needs_value: bool = True) -> Iterator[Line]:
    """Splits typed text into rows. `make` turns each name and its value into one.

    Where each needs a value, an aimed item may stand among them.
    """
    parts = _BETWEEN.split(typed)
    for part in parts:
        if part := text.clean(part, field="value", limit=text.LINE, label="A row"):
            try:
                yield _row_or_item(part, make, parts) if needs_value else _read(part, make, needs_value=False)
            except Refused as refusal:
                which = "" if part == typed.strip() else f"In “{part[:100]}”: "
                raise Refused(which + refusal.message) from refusal


def read_lines(typed: str, kind: str | None = None, *, bare_number: str = ATTRIBUTE) -> Iterator[Line]:
    """Parses typed rows. With `kind`, every part is of that kind and may leave its value out."""
    return read_rows(typed, partial(line_from, kind=kind, bare_number=bare_number), needs_value=kind is None)


def _row_or_foe_term(name: str, value: str, *, bare_number: str) -> Line:
    """The row that a name and value make, or a stand-in for `Difficulty 3` or `Target 5`."""
    term = text.name_key(name)
    if term in _FOE_TERMS and _FOE_TERMS[term].fullmatch(value):
        return Line(_FOE_TERM, term, value)
    return line_from(name, value, bare_number=bare_number)


def read_sheet(typed: str, *, bare_number: str = ATTRIBUTE) -> Sheet:
    """Parses a line such as `Deckhand: Blades d8+d10`. A secret at its end becomes the GM's note."""
    typed, secret = private.split(typed, among_things=True)
    if secret and not typed:
        raise Refused("Put a secret at the end of its character’s line.")
    name, colon, rest = typed.partition(":")
    if NOTATION.search(name) or (not colon and _SEVERAL_NUMBERS.search(name[: text.LINE].strip())):
        raise Refused("Put a colon after the name, as in Deckhand: Blades d8+d10, Might 3+h.")
    read = list(read_rows(rest, partial(_row_or_foe_term, bare_number=bare_number)))
    terms = {line.name: line.value for line in read if line.kind == _FOE_TERM}
    lines = [line for line in read if line.kind != _FOE_TERM]
    if len(lines) + len(terms) < len(read):
        raise Refused("Give the difficulty and the target only once each.")
    return clean_sheet(
        name, lines=lines, gm_note=secret, difficulty=terms.get("difficulty"), target=terms.get("target", "")
    )


def with_foe_terms(sheet: Sheet) -> Sheet:
    """A sheet whose rows such as `Difficulty 3` and `Target 5 C` have become its own terms."""
    for line in sheet.lines:
        term = text.name_key(line.name)
        value = line.value.removesuffix(f" {HUMAN}") if term == "difficulty" else line.value
        if line.kind in (ATTRIBUTE, TRACKER) and term in _FOE_TERMS and _FOE_TERMS[term].fullmatch(value):
            sheet = replace(sheet, lines=tuple(each for each in sheet.lines if each != line))
            if term == "difficulty":
                sheet = replace(sheet, difficulty=clean_difficulty(value))
            else:
                sheet = replace(sheet, target=clean_target(value))
    return sheet
