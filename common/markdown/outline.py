"""A note's headings and named blocks, found in its text without parsing all of it.

What stands in code, a quote or a secret is no heading, so a section holds each of its secrets whole.
"""

import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from common.markdown.passages import code_spans, secret_spans
from common.markdown.tags import without_tags
from common.markdown.tree import parsed, words_in
from common.remembering import remembered
from common.secret_blocks import without_secrets
from common.secret_spellings import line_end
from common.text import fold

BLOCK_ID = r"[A-Za-z0-9][\w-]*"
# Each starts with a line break, which makes the search quick.
_HEADING = re.compile(
    r"\n(?: {0,3}(?P<hashes>#{1,6})[ \t]+(?P<words>\S.*)"
    r"|\n(?P<above>[^\s>|#*+\-<].*+)\n(?P<rule>=+|-+)[ \t]*(?=\n|\Z))"
)
_HAS_SIGNS = re.compile(r"[*_`\[<\\~=&%|#]")
_WORD = re.compile(r"[^\W_]+")
_ITEM = re.compile(r"([ \t]*)(?:[*+-]|\d+[.)])[ \t]")
_BETWEEN_BLOCKS = re.compile(r"^(?:[ \t]*|#{1,6} .*)\n", re.MULTILINE)


class Heading(NamedTuple):
    level: int
    # Without its Markdown or any secret.
    words: str
    # Its id on a page that draws the same text.
    anchor: str
    # Where its section lies in the text, with the heading itself and the lesser headings below it.
    start: int
    end: int


def slug(words: str) -> str:
    """The form in which links compare headings: only their letters and digits."""
    return "-".join(_WORD.findall(fold(words).replace("'", "")))[:80].rstrip("-")


def heading_anchor(words: str, earlier: Counter[str] | None = None) -> str:
    """The id of a heading. It is counted among the `earlier` ones, and numbered if it repeats one."""
    anchor = f"at-{slug(words)}"
    if earlier is None:
        return anchor
    earlier[anchor] += 1
    return anchor if earlier[anchor] == 1 else f"{anchor}--{earlier[anchor]}"


def block_anchor(block: str) -> str:
    """The id of the block that ends with `^block`."""
    return f"block-{block.lower()}"


def anchor_of(within: str) -> str:
    """The id that a link goes to, given what follows its `#`: `^block`, `Heading` or `Heading#Lesser`."""
    last = within.rpartition("#")[2].strip()
    return block_anchor(last[1:]) if last.startswith("^") else heading_anchor(last)


def _plain(words: str) -> str:
    """A heading's words without their Markdown."""
    if _HAS_SIGNS.search(words):
        words = words_in([parsed(f"# {without_tags(without_secrets(words), line_break=' ')}", as_note=True)])
    return " ".join(words.replace("==", "").split())


@remembered
def headings(text: str) -> list[Heading]:
    """List a text's headings."""
    secret_at = secret_spans(text).holding
    fence_at = code_spans(text).holding
    earlier: Counter[str] = Counter()
    found: list[Heading] = []
    unended: list[int] = []
    for line in _HEADING.finditer(f"\n\n{text}"):
        start = line.start() - 1 + bool(line["above"])
        if secret_at(start) or fence_at(start):
            continue
        level = len(line["hashes"]) if line["hashes"] else 1 + line["rule"].startswith("-")
        while unended and found[unended[-1]].level >= level:
            ended = unended.pop()
            found[ended] = found[ended]._replace(end=start)
        words = _plain(line["words"] or line["above"])
        unended.append(len(found))
        found.append(Heading(level, words, heading_anchor(words, earlier), start, len(text)))
    return found


@remembered
def anchors_in(text: str) -> list[str]:
    """The ids of a text's headings and named blocks."""
    blocks = re.findall(rf"(?m)\^({BLOCK_ID})[ \t]*$", text)
    return [*(heading.anchor for heading in headings(text)), *map(block_anchor, blocks)]


def span_of(text: str, within: str) -> tuple[int, int] | None:
    """Where the section or block lies that a link names after its `#`, if the text has it."""
    names = [name.strip() for name in within.split("#") if name.strip()]
    if names and names[-1].startswith("^"):
        return _block(text, names[-1][1:])
    span = (0, len(text))
    below = headings(text) if names else []
    for name in names:
        anchor = heading_anchor(name)
        place = next((n for n, each in enumerate(below) if each.anchor.partition("--")[0] == anchor), None)
        if place is None:
            return None
        span = (below[place].start, below[place].end)
        below = [heading for heading in below[place + 1 :] if heading.start < span[1]]
    return span


def part_of(text: str, within: str) -> str | None:
    """The Markdown of the section or block that a link names after its `#`, or all of it for no name."""
    span = span_of(text, within)
    return span and text[slice(*span)].strip()


def _block(text: str, block: str) -> tuple[int, int] | None:
    """Where the block lies that ends with `^block`. If it is in a secret, that is the whole secret."""
    fence_at = code_spans(text).holding
    secret_at = secret_spans(text).holding
    for found in re.finditer(rf"(?im)\^{re.escape(block)}[ \t]*$", text):
        place = found.start()
        line_start = text.rfind("\n", 0, place) + 1
        if fence_at(place) or text[max(place - 1, line_start) : place].strip():
            continue
        if secret := secret_at(place):
            return secret.start, secret.end
        if item := _ITEM.match(text, line_start):
            return item.end(1), line_end(text, place)
        # On a line of its own, it names the block above.
        last = len(text[:place].rstrip())
        start = max((gap.end() for gap in _BETWEEN_BLOCKS.finditer(text, 0, last)), default=0)
        return (secret_at(start) or fence_at(start) or (start,))[0], found.end()
    return None


def enclosed_in(text: str) -> Callable[[int], bool]:
    """Make a function that says whether a place in a text is within a secret or fenced code."""
    secret_at = secret_spans(text).holding
    fence_at = code_spans(text).holding
    return lambda place: bool(secret_at(place) or fence_at(place))
