"""A hero's note, laid out as the importer of text expects: tables as lists, and a tagline as the concept."""

import re
from collections.abc import Iterator

from characters.files.private import is_private

_TABLE = re.compile(
    r"^(?P<head>(?=.*\|).+)\n(?=.*\|)(?=.*-)[-|: \t]+$(?P<body>(?:\n(?=.*\|).+)*)", re.MULTILINE
)
_BAR = re.compile(r"(?<!\\)\|")
_VALUE = re.compile(r"[-+]?d?\d[-+/\d dh]{0,20}[a-z]?", re.IGNORECASE)
_CALLOUT = re.compile(r"^> ?\[!(?P<label>[\w-]+\][-+]? *(?P<title>.*))", re.MULTILINE)
# A line in italics at the top, or under the heading there.
_TAGLINE = re.compile(r"\A(?P<heading>#.*\n\s*)?(?P<sign>[*_])(?P<words>[^*_\s][^*_\n]*)(?P=sign) *$", re.M)


def _cells(line: str) -> list[str]:
    """A table's row, without its bars and emphasis."""
    inside = line.strip().removeprefix("|").removesuffix("|")
    return [cell.replace("\\|", "|").strip("*_` \t") for cell in _BAR.split(inside)]


def _is_value(cell: str) -> bool:
    return bool(_VALUE.fullmatch(cell))


def _pairs(cells: list[str]) -> Iterator[tuple[str, str]]:
    """Split a row into its names and values. Any other words are a remark on the first name."""
    first = cells[0]
    if not (cells[1:] and _is_value(cells[1])):
        yield first, ", ".join(filter(None, cells[1:]))
        return
    while cells[1:] and _is_value(cells[1]):
        yield cells[0], cells[1]
        cells = cells[2:]
    if remark := ", ".join(filter(None, cells)):
        yield "Notes", f"{first}: {remark}"


def _as_list(table: re.Match[str]) -> str:
    """Write a table as bullets, whether its names run down its side or across its top."""
    head = _cells(table["head"])
    rows = [_cells(line) for line in table["body"].split("\n")[1:]]
    if len(rows) == 1 and (_is_value(rows[0][0]) or (rows[0][2:] and all(map(_is_value, rows[0][1:])))):
        pairs = list(zip(head, rows[0], strict=False))
    else:
        filled = [head, *rows] if any(map(_is_value, head)) else rows
        pairs = [pair for row in filled for pair in _pairs(row)]
    # Remarks go last, since they end a section.
    pairs.sort(key=lambda pair: pair[0] == "Notes")
    return "\n".join(f"- {': '.join(filter(None, pair))}" for pair in pairs if any(pair))


def _as_quote(callout: re.Match[str]) -> str:
    """The first line of a callout, which a sheet does not have. One such as “GM only” becomes a secret."""
    return f"> {'[!secret] ' if is_private(callout['label']) else ''}{callout['title']}"


def _opens_with_a_section(written: str, title: str) -> bool:
    """Whether the first line is one of several headings alike, such as `## Looks`, and so is no name."""
    first = re.match(r"(#+ )(.*)", written)
    return bool(first and f"\n{first[1]}" in written and title.casefold() not in first[2].casefold())


def as_sheet_text(written: str, title: str) -> str:
    """Rewrite what Markdown says by its layout as the lines that a character's text has."""
    if _opens_with_a_section(written, title):
        written = f"Name: {title}\n{written}"
    written = _CALLOUT.sub(_as_quote, written)
    return _TAGLINE.sub(r"\g<heading>Concept: \g<words>", _TABLE.sub(_as_list, written))
