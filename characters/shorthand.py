"""Sheets typed in a line: `Deckhand: Blades d8+d10, Might 3+h, Health 6/6`."""

import re
from collections.abc import Iterator

from campaigns.errors import Refused
from characters.models import ABILITY, ATTRIBUTE, TRACKER
from characters.sheets import Line, Sheet, clean_line, clean_sheet
from rules.errors import RulesError
from rules.notation import parse_rating
from rules.twodx import Ability

# A comma between two dice belongs to the ability.
_BETWEEN = re.compile(r"[;\n]|,(?!\s*1?d\d+\s*(?:[,;\n]|$))", re.IGNORECASE)
_VALUE_START = re.compile(r"(?<=[\s:=])(?:[-−]?\d|d\d)", re.IGNORECASE)
_WITH_MAXIMUM = re.compile(r"[-−]?\d+\s*/\s*\d+")


def kind_of(value: str, bare_number: str = ATTRIBUTE) -> str:
    """What a value's notation says that it is. Raises RulesError if it is no notation."""
    if _WITH_MAXIMUM.fullmatch(value):
        return TRACKER
    if re.fullmatch(r"[-−]?\d+", value):
        return bare_number
    return ABILITY if isinstance(parse_rating(value), Ability) else ATTRIBUTE


def _read(part: str, kind: str | None, bare_number: str) -> Line:
    """The value is the longest ending that reads as one, so a name may hold a number: `Deck 2 guns 6 C`."""
    problem = None
    for start in _VALUE_START.finditer(part):
        name, value = part[: start.start()].rstrip(" \t:="), part[start.start() :]
        try:
            return clean_line(kind or kind_of(value, bare_number), name, value)
        except (RulesError, Refused) as error:
            problem = problem or error
            # Reading on would take `Blades d4 d8` or `Might 3 1` for a longer name with a shorter value.
            if not re.search(r"[^\W\d]{3}", value):
                break
    if problem:
        raise Refused(f"In “{part[:100]}”: {problem}")
    if kind is None:
        raise Refused(f"“{part[:100]}” needs a value, as in Blades d8+d10, Might 3+h or Health 6/6.")
    return clean_line(kind, part)


def read_lines(typed: str, kind: str | None = None, *, bare_number: str = ATTRIBUTE) -> Iterator[Line]:
    """With `kind`, every part is of that kind and may leave its value out."""
    for part in map(str.strip, _BETWEEN.split(typed)):
        if part:
            yield _read(part, kind, bare_number)


def read_sheet(typed: str, *, bare_number: str = ATTRIBUTE) -> Sheet:
    name, colon, rest = typed.partition(":")
    if not colon and re.search(r"\bd\d+\b|\dd\d|\d\+[h1]|\d/\d", name, re.IGNORECASE):
        raise Refused("Put a colon after the name, as in Deckhand: Blades d8+d10, Might 3+h.")
    return clean_sheet(name, lines=read_lines(rest, bare_number=bare_number))
