"""Cutting a long text into passages that can each be read alone, and that an edit elsewhere leaves alone."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from hashlib import blake2b
from typing import NamedTuple
from zlib import crc32

from common.code_spans import fences
from common.markdown.tags import NO_WORDS
from common.remembering import remembered
from common.secret_blocks import as_secret
from common.secret_spellings import FOOTNOTE, find_secrets

# In characters: the shortest passage, and how much longer the usual one is.
_SHORTEST = 2000
_USUAL_EXTRA = 2000
# A longer one may end within a list or table.
_LONG = 8000
_MOST_DEFINED = 10_000

_LINE = re.compile(r"\n(\S.*)")
ADDRESS_DEFINED = r"\[(?P<link>[^\]\n]{1,200})\]:[ \t]*\S+(?:[ \t]+[\"'(].*)?[ \t]*(?=\n|\Z)"
_DEFINITION = re.compile(rf"\n {{0,3}}(?:{FOOTNOTE}|{ADDRESS_DEFINED})")
LABEL = re.compile(r"\[([^\[\]\n]{1,200})\]")


class Span(NamedTuple):
    start: int
    end: int
    # What must be written before a text that starts inside it.
    opening: str = ""


class Spans:
    """Stretches of a text. Any that overlap count as the first of them."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self._spans: list[Span] = []
        for span in sorted(spans):
            if not self._spans or span.start >= self._spans[-1].end:
                self._spans.append(span)
            elif span.end > self._spans[-1].end:
                self._spans[-1] = self._spans[-1]._replace(end=span.end)
        self._starts = [span.start for span in self._spans]

    def holding(self, place: int) -> Span | None:
        """The span that holds the character at this place."""
        found = bisect_right(self._starts, place)
        return self._spans[found - 1] if found and place < self._spans[found - 1].end else None

    def broken_at(self, place: int) -> Span | None:
        """The span that a cut just before this place would break."""
        span = self.holding(place)
        return span if span and span.start < place else None


@remembered
def secret_spans(text: str) -> Spans:
    """Where a text's secrets lie."""
    return Spans(
        Span(secret.start, secret.end, f"{text[secret.start : secret.inside.start]}\n")
        for secret in find_secrets(text)
    )


@remembered
def code_spans(text: str) -> Spans:
    """Where a text's fenced blocks lie, with any scripts and style sheets."""
    fenced = (
        Span(each.start, each.end, f"{text[each.start : each.inside.start]}\n") for each in fences(text)
    )
    wordless = re.finditer(NO_WORDS, text) if "<" in text else ()
    return Spans([*fenced, *(Span(*each.span(), f"<{each['wordless']}>") for each in wordless)])


@remembered
def passages(text: str) -> list[str]:
    """Cut a text between lines, outside secrets and code. A line's own words decide if it starts one."""
    found = []
    start = 0
    reached = _SHORTEST
    while line := _LINE.search(text, reached):
        place = line.start(1)
        chance = len(line[1]) + 50
        is_chosen = crc32(line[1].encode()) % _USUAL_EXTRA < chance or place - start > 3 * _LONG
        may_start = text[place - 2] == "\n" or place - start > _LONG
        reached = line.end()
        if is_chosen and may_start and not (secret_spans(text).broken_at(place) or _in_code(text, place)):
            found.append(text[start:place])
            start = place
            reached = start + _SHORTEST
    return [*found, text[start:]] if text else []


def _in_code(text: str, place: int) -> bool:
    """Whether a cut here would break code. A fence that runs to the end may only have been left open."""
    span = code_spans(text).broken_at(place)
    return span is not None and (span.end < len(text) or span.end - span.start < 3 * _LONG)


def digest_of(text: str) -> str:
    """A hash by which a passage or a line is known."""
    return blake2b(text.encode(), digest_size=10).hexdigest()


@remembered
def _definitions(text: str) -> dict[str, Span]:
    """Where each footnote and each link's address is defined, by its label."""
    found: dict[str, Span] = {}
    for each in _DEFINITION.finditer(f"\n{text}") if "]:" in text else ():
        if not code_spans(text).holding(each.start()):
            label = (each["footnote"] or each["link"]).casefold()
            found.setdefault(label, Span(each.start(), each.end() - 1))
    return found


def definitions_for(piece: str, whole: str) -> str:
    """The footnotes and addresses that a piece of a text refers to, and that only the rest of it defines."""
    defined = _definitions(whole)
    labels = LABEL.findall(piece) if defined else []
    had = set(_definitions(piece)) if defined else set()
    wanted = ""
    while labels and len(wanted) < _MOST_DEFINED:
        label = labels.pop().casefold()
        if label in defined and label not in had:
            had.add(label)
            start, end, _ = defined[label]
            written = whole[start : min(end, start + _MOST_DEFINED)]
            labels += LABEL.findall(written)
            wanted += f"{as_secret(written).lstrip() if secret_spans(whole).holding(start) else written}\n\n"
    return wanted
