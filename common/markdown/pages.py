"""Cutting a long text into pages that a phone draws at once. A page starts at a heading where it can."""

import re
from bisect import bisect_right
from typing import NamedTuple

from common.markdown.outline import headings
from common.markdown.passages import code_spans, secret_spans
from common.remembering import remembered

# In characters. A text no longer than the first is one page.
ONE_PAGE = 20_000
_SHORTEST = 2000
_USUAL = 10_000
# A page may grow to this, and to this many ordinary lines, to hold a whole table, list or secret.
_LONGEST = 100_000
_MOST_LINES = 1100

# A block that is not a list or table, which stay with the words above, nor the name of the block above.
_NEW_BLOCK = re.compile(r"\n\n(?![\s^|]|[*+-][ \t]|\d+[.)][ \t])|(?<=\|)\n\n(?=\|)")
_TABLE_HEAD = re.compile(r"^.{1,2000}\n[ \t>]*+(?=.*\|)[|: \t]*+-[|:\- \t]*+\n", re.MULTILINE)


class Page(NamedTuple):
    start: int
    end: int
    # What opened the secret, code or table that it starts inside.
    lead: str = ""
    # Whether it starts or ends inside a block.
    is_cut: bool = False


@remembered
def pages(text: str) -> list[Page]:
    """List a text's pages."""
    if len(text) <= ONE_PAGE:
        return [Page(0, len(text))]
    found = []
    start = 0
    lead = ""
    in_block = False
    while len(text) - start > _USUAL + _SHORTEST:
        # What is already too long for one page is cut into short ones.
        clean_end = _at_heading(text, start) or _between_blocks(text, start, _USUAL if in_block else _LONGEST)
        end = clean_end or _within_block(text, start)
        if end == len(text):
            break
        found.append(Page(start, end, lead, in_block or not clean_end))
        in_block = not clean_end
        lead = _lead_at(text, end, lead + text[start:end]) if in_block else ""
        start = end
    return [*found, Page(start, len(text), lead, in_block)]


def _at_heading(text: str, start: int) -> int | None:
    """The place of the greatest heading that would end a page of a good size, and the last among equals."""
    every = headings(text)
    first, last = (
        bisect_right(every, start + size, key=lambda heading: heading.start) for size in (_SHORTEST, _USUAL)
    )
    best = min(reversed(every[first:last]), key=lambda heading: heading.level, default=None)
    if best is None and last < len(every) and every[last].start <= start + _USUAL + 2 * _SHORTEST:
        best = every[last]
    return best.start if best else None


def _between_blocks(text: str, start: int, longest: int) -> int | None:
    """The last gap between blocks in a page of the usual size, or else the first in the longest."""
    best = None
    lines = text[start : start + longest].split("\n", _MOST_LINES)[:_MOST_LINES]
    longest = max(sum(min(len(line) + 1, _SHORTEST) for line in lines), _USUAL)
    for gap in _NEW_BLOCK.finditer(text, start + _SHORTEST, start + longest + 20):
        place = gap.end()
        if place > start + (_USUAL if best else longest):
            break
        follows_heading = text.startswith("#", text.rfind("\n", start, gap.start()) + 1)
        if not (follows_heading or secret_spans(text).broken_at(place) or code_spans(text).broken_at(place)):
            best = place
    return best or (len(text) if len(text) - start <= longest else None)


def _within_block(text: str, start: int) -> int:
    """Where to end a page that no block's end suits: after a line, or else a word."""
    window = (start + _SHORTEST, start + _USUAL)
    return text.rfind("\n", *window) + 1 or text.rfind(" ", *window) + 1 or window[1]


def _lead_at(text: str, place: int, before: str) -> str:
    """What a page that starts here must repeat of the Markdown `before` it."""
    secret = secret_spans(text).broken_at(place)
    code = code_spans(text).broken_at(place)
    openings = dict.fromkeys(span.opening for span in (secret, code) if span)
    heads = [] if code else _TABLE_HEAD.findall(before.rpartition("\n\n")[2])
    return "".join([*openings, *heads[-1:]])
