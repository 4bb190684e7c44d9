"""The character file, which docs/files.md describes."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from characters.models import ABILITY, ATTRIBUTE, ITEM, TRACKER
from characters.sheets import MAX_ROWS, Line, Sheet, check_lines, clean_field, clean_line
from common.errors import Refused

FORMAT = "twofold.character/1"
# Each list's kind of row, and the key of a row's value.
LISTS = {
    "abilities": (ABILITY, "dice"),
    "attributes": (ATTRIBUTE, "score"),
    "trackers": (TRACKER, "value"),
    "items": (ITEM, "text"),
}
_TEXTS = ("name", "concept", "notes")
_TYPES: dict[type, str] = {
    str: "text",
    int: "a whole number",
    float: "a number with a decimal point",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}


def _filled(parts: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in parts.items() if value not in ("", [])}


def _row(line: Line, value_key: str) -> dict[str, Any]:
    values = _filled({value_key: line.value, "maximum": line.maximum})
    if line.kind == TRACKER:
        values = {key: int(number) for key, number in values.items()}
    return _filled({"name": line.name, **values, "heading": line.heading})


def as_document(sheet: Sheet) -> dict[str, Any]:
    lists = {
        key: [_row(line, value_key) for line in sheet.lines if line.kind == kind]
        for key, (kind, value_key) in LISTS.items()
    }
    return _filled(
        {"format": FORMAT, "name": sheet.name, "concept": sheet.concept, **lists, "notes": sheet.notes}
    )


def _shown(text: str) -> str:
    """Safe to encode, whatever the file held."""
    return repr(text[:60])[1:-1]


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        message = refusal.message.encode(errors="replace").decode()
        raise Refused(f"In {place}: {message}") from refusal


def _expect(value: object, wanted: type, what: str) -> None:
    if type(value) is not wanted:
        raise Refused(f"{what} must be {_TYPES[wanted]}, not {_TYPES.get(type(value), 'null')}.")


def _checked(data: Any, types: Mapping[str, type]) -> dict[str, Any]:
    _expect(data, dict, "It")
    for key, value in data.items():
        if key not in types:
            raise Refused(f"The key “{_shown(str(key))}” is unknown. The keys are: {', '.join(types)}.")
        _expect(value, types[key], f"“{key}”")
    if "name" not in data:
        raise Refused("“name” is missing.")
    return dict(data)


def _line(data: object, kind: str, value_key: str) -> Line:
    values = {value_key: int, "maximum": int} if kind == TRACKER else {value_key: str}
    row = _checked(data, {"name": str, **values, "heading": str})
    value, maximum = str(row.get(value_key, "")), str(row.get("maximum", ""))
    return clean_line(kind, row["name"], value, row.get("heading", ""), maximum)


def from_document(data: object) -> Sheet:
    with _at("the character file"):
        # First, because a later format's new keys would otherwise hide the cause.
        if isinstance(data, dict) and data.get("format", FORMAT) != FORMAT:
            raise Refused(f"The format is “{_shown(str(data['format']))}”, but this server reads “{FORMAT}”.")
        document = _checked(data, dict.fromkeys(("format", *_TEXTS), str) | dict.fromkeys(LISTS, list))
        name, concept, notes = (clean_field(key, document.get(key, "")) for key in _TEXTS)
    lines: list[Line] = []
    for key, (kind, value_key) in LISTS.items():
        found = []
        for place, row in enumerate(document.get(key, [])[: MAX_ROWS + 1]):
            with _at(f"{key}[{place}]"):
                found.append(_line(row, kind, value_key))
        with _at(key):
            lines += check_lines(found)
    return Sheet(name, concept, notes, tuple(lines))


def _no_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise Refused(f"The key “{_shown(key)}” appears twice in one object, so one value would be lost.")
    return found


def parse_json(text: str) -> object:
    try:
        return json.loads(text, object_pairs_hook=_no_repeats)
    except json.JSONDecodeError as error:
        raise Refused(
            f"This is not valid JSON, at line {error.lineno}, column {error.colno}: {error.msg}."
        ) from error
    except (ValueError, RecursionError) as error:
        raise Refused("This JSON holds a number too long or lists too deep to read.") from error
