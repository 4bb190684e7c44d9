"""Sheets typed in a line: `Deckhand: Blades d8+d10, Might 3+h, Health 6/6`."""

import re
from collections.abc import Iterator

from characters.models import ABILITY, ATTRIBUTE, TRACKER
from characters.sheets import Line, Sheet, clean_line, clean_sheet
from common import text
from common.errors import Refused
from rules.notation import parse_rating
from rules.twodx import Ability

# A comma belongs to its part when it is between two dice, inside a number or inside brackets.
_BETWEEN = re.compile(
    r"[\n|·•]|[;,](?![^()\n]{0,80}\))(?!(?<=\d,)(?:\s*1?d\d+\s*(?:[,;.\n]|$)|\d{3}\b))", re.IGNORECASE
)
_VALUE = r"(?=[(\[]?[-−–+]?(?:d ?)?\d)(?![(\[]?\d+(?:st|nd|rd|th)\b)"
_AFTER_COLON = re.compile(rf"[:=] ?{_VALUE}", re.IGNORECASE)
_AFTER_SPACE = re.compile(rf"(?: |\.\.)(?!d \d){_VALUE}", re.IGNORECASE)
_NUMBER = re.compile(r"[-−–]?\d+")
_WITH_MAXIMUM = re.compile(r"([-−–]?\d+) ?(?:/|of|out of) ?([-−–]?\d+)", re.IGNORECASE)
# What is surely a value, and so no part of a name.
NOTATION = re.compile(r"(?:\b|\d)d(?:[2468]|1[02]|20)\b|\+ ?d\d|\d ?\+ ?[h1]\b|\d/\d", re.IGNORECASE)
_STRAY_NUMBER = re.compile(r"\b\d+\b|\d$")
_SEVERAL_NUMBERS = re.compile(r"[,;].*\d|\d[,;]|\d [A-Z]$")


def kind_of(value: str, bare_number: str = ATTRIBUTE) -> str:
    """What a value's notation says that it is. Raises RulesError if it is no notation."""
    if _WITH_MAXIMUM.fullmatch(value):
        return TRACKER
    if _NUMBER.fullmatch(value):
        return bare_number
    return ABILITY if isinstance(parse_rating(value), Ability) else ATTRIBUTE


def line_from(name: str, value: str, kind: str | None = None, *, bare_number: str = ATTRIBUTE) -> Line:
    """The row that a value makes: of `kind`, or else of the kind that its notation says."""
    value = " ".join(value.split()).replace("–", "-")
    if both := _WITH_MAXIMUM.fullmatch(value):
        value = f"{both[1]}/{both[2]}"
    with text.about("value"):
        return clean_line(kind or kind_of(value, bare_number), name, value)


def _read(part: str, kind: str | None, bare_number: str) -> Line:
    """The value starts at the first number, or `Might 3 Wits 4` would pass for one row."""
    gap = _AFTER_COLON.search(part) or _AFTER_SPACE.search(part)
    name, value = (part[: gap.start()], part[gap.end() :]) if gap else (part, "")
    if NOTATION.search(name) or (not gap and _STRAY_NUMBER.search(name)):
        raise Refused("Write a name, a space and a value, with a comma before the next name.")
    if not gap and kind is None:
        raise Refused("It needs a value, as in Blades d8+d10, Might 3+h or Health 6/6.")
    value = value.removesuffix(".")
    if value[:1] + value[-1:] in ("()", "[]"):
        value = value[1:-1]
    try:
        return line_from(name.rstrip(" :=.-–—"), value, kind, bare_number=bare_number)
    except Refused as refusal:
        if re.search(r"[^\W\d]{3}.*\d", value):
            raise Refused(
                "Put a comma between two rows, or a colon after a name that holds a number."
            ) from refusal
        raise


def read_lines(typed: str, kind: str | None = None, *, bare_number: str = ATTRIBUTE) -> Iterator[Line]:
    """With `kind`, every part is of that kind and may leave its value out."""
    for part in _BETWEEN.split(typed):
        if part := text.clean(part, field="value", limit=text.LINE, label="A row"):
            try:
                yield _read(part, kind, bare_number)
            except Refused as refusal:
                raise Refused(f"In “{part[:100]}”: {refusal.message}") from refusal


def read_sheet(typed: str, *, bare_number: str = ATTRIBUTE) -> Sheet:
    name, colon, rest = typed.partition(":")
    if NOTATION.search(name) or (not colon and _SEVERAL_NUMBERS.search(name[: text.LINE].strip())):
        raise Refused("Put a colon after the name, as in Deckhand: Blades d8+d10, Might 3+h.")
    return clean_sheet(name, lines=read_lines(rest, bare_number=bare_number))
