"""Finding the secrets in a text, in each way that people spell them.

They are found here, not by the Markdown parser, so that nothing typed around a `> [!secret]` can stop it from
being one. In doubt, words are secret: whatever is opened and never closed runs to the end of the text.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from enum import StrEnum
from textwrap import dedent
from typing import NamedTuple

from common.code_spans import ESCAPED_OR_CODE, fence_at
from common.remembering import remembered

_NAME = r"(?:secret|spoiler|[gd]m(?:notes?|only)?(?![a-z]))"
MARKER = re.compile(rf"([\s>*+\-\d.)]*>)\s*\[!\s*{_NAME}[^\]]*\][+-]?", re.IGNORECASE)
_CALLOUT = re.compile(rf"\[!\s*{_NAME}", re.IGNORECASE)
_HEADING = re.compile(r"#{1,6}[ \t]")
_ITEM = re.compile(r"([*+-]|\d+[.)])[ \t]")

# Its first line names a property, which tells it from words between two rules.
_FRONT_MATTER = re.compile(
    r"---[ \t]*(?=\n\s*(?:#.*\n\s*)*(?:[^\n:]+:(?:\s|\Z)|[\w-]+:|\{|---))"
    r"(?P<words>(?s:.*?))\n---[ \t]*(?=\n|\Z)"
)
_SIGN = re.compile(r"\\|`|~~~|:::|%%|<|\|\|")
_SKIPPED = re.compile(f"{ESCAPED_OR_CODE}|`+")
_COMMENT = re.compile(r"%%(?P<percent>.*?)(?:%%|\Z)|<!--(?P<html>.*?)(?:-->|\Z)", re.DOTALL)
# Bars with a space before them and a word straight after start a secret, and end none.
_BARS = re.compile(r"\|\|(?!\|)[ \t]*+(?P<words>(?:[^|\n]|\|(?!\|))++)(?!(?<=\s)\|\|[^\s.,;:!?)])\|\|")
_TABLE_ROW = re.compile(r"[ \t>]*\|(?!\|)")
_TAG = re.compile(r"<(?P<name>[a-z][\w-]*+)(?P<attributes>[^<>]*+)>", re.IGNORECASE)
_HIDING = re.compile(
    rf"""\sclass\s*=\s*(?:["'](?:[^"']*[\s_-])?)?{_NAME}|\shidden(?:\s*=|\s*$|\s+[\w-]+=)|display\s*:\s*none""",
    re.IGNORECASE,
)
_COLONS = re.compile(r"^[ \t>]*+:{3,}+[ \t{.]*+(?P<name>.*)", re.MULTILINE)
_ADMONITION = re.compile(rf"ad-{_NAME}", re.IGNORECASE)
FOOTNOTE = r"\[(?P<footnote>\^[^\]\n]{1,200})\]:.*(?:\n+(?: {4}|\t).*|\n[^\s\[#>|*+-].*)*"
_FOOTNOTE = re.compile(f"^ {{0,3}}{FOOTNOTE}", re.MULTILINE)
_FOOTNOTE_MARK = re.compile(r"\[(\^[^\[\]\n]{1,200})\]")


class Spelling(StrEnum):
    """A way to write a secret. Each value is how a refusal names it."""

    QUOTE = "a “> [!secret]”"
    COMMENT = "a comment that starts %% or <!--"
    BARS = "words between || and ||"
    ELEMENT = "a secret in HTML"
    FENCE = "an “ad-secret” or “:::secret” block"
    FRONT_MATTER = "front matter"
    FOOTNOTE = "a secret’s footnote"


class Secret(NamedTuple):
    """Where a secret stands in its text. `inside` leaves out the signs that open and close it."""

    spelling: Spelling
    start: int
    end: int
    inside: slice

    def __hash__(self) -> int:
        return self.start

    def words(self, text: str) -> str:
        """The secret's Markdown, without what makes it secret."""
        words = text[self.inside]
        if self.spelling is Spelling.QUOTE:
            depth = text.count(">", self.start, self.inside.start)
            words = re.sub(rf"(?m)^(?:[ \t]*>){{1,{depth}}} ?", "", words)
        return dedent(words).strip()


def split_quotes(line: str) -> tuple[str, str]:
    """Split a line into its leading spaces and quote marks, and the rest."""
    rest = line.lstrip(" \t>")
    return line[: len(line) - len(rest)], rest


def ends_quote(prefix: str, line: str) -> bool:
    """Whether this line is past the end of a secret whose first line has `prefix` up to its last `>`."""
    quotes, rest = split_quotes(line)
    if quotes.count(">") >= prefix.count(">"):
        return False
    outer_item = _ITEM.match(rest) and len(quotes) < len(prefix) - 2
    return bool(not rest or _HEADING.match(rest) or outer_item)


def line_end(text: str, place: int) -> int:
    """Where the line that holds this place ends."""
    return end if (end := text.find("\n", place)) >= 0 else len(text)


def find_quoted_secrets(text: str) -> list[Secret]:
    """Find the quotes that start `> [!secret]`. Each is whole lines."""
    found = []
    reached = 0
    while callout := _CALLOUT.search(text, reached):
        start = text.rfind("\n", 0, callout.start()) + 1
        reached = line_end(text, start)
        if marker := MARKER.match(text, start, reached):
            while reached < len(text):
                following = line_end(text, reached + 1)
                if ends_quote(marker[1], text[reached + 1 : following]):
                    break
                reached = following
            found.append(Secret(Spelling.QUOTE, start, reached, slice(marker.end(), reached)))
        reached = max(reached, callout.end())
    return found


@remembered
def find_secrets(text: str) -> list[Secret]:
    """Find a text's secrets, in order. Any that overlap count as one."""
    quoted = find_quoted_secrets(text)
    spelled = _merged([*quoted, *_unquoted(text, quoted)])
    return _merged([*spelled, *_footnotes_of(text, spelled)]) if spelled and "[^" in text else spelled


def _footnotes_of(text: str, secrets: list[Secret]) -> Iterator[Secret]:
    """Yield the footnotes that only these secrets refer to, or their other footnotes."""
    defined = defaultdict(list)
    for found in _FOOTNOTE.finditer(text):
        defined[found["footnote"].casefold()].append(found)
    own_labels = {each.start("footnote") for same in defined.values() for each in same}
    marks = {
        mark.start(): mark[1].casefold()
        for mark in _FOOTNOTE_MARK.finditer(text)
        if mark.start(1) not in own_labels
    }
    open_marks = Counter(marks.values())
    unread = list(secrets)
    while unread:
        secret = unread.pop()
        for mark in _FOOTNOTE_MARK.finditer(text, secret.start, secret.end):
            if label := marks.pop(mark.start(), ""):
                open_marks[label] -= 1
                for found in () if open_marks[label] else defined[label]:
                    unread.append(Secret(Spelling.FOOTNOTE, *found.span(), slice(*found.span())))
                    yield unread[-1]


def _merged(secrets: list[Secret]) -> list[Secret]:
    """Put secrets in order, and join any that overlap."""
    merged: list[Secret] = []
    for secret in sorted(secrets, key=lambda each: each.start):
        if not merged or secret.start >= merged[-1].end:
            merged.append(secret)
        elif secret.end > (last := merged[-1]).end:
            merged[-1] = last._replace(end=secret.end, inside=slice(last.inside.start, secret.inside.stop))
    return merged


def find_front_matter(text: str) -> Secret | None:
    """Find the properties between two `---` lines at the top of a text."""
    found = _FRONT_MATTER.match(text)
    return Secret(Spelling.FRONT_MATTER, 0, found.end(), slice(*found.span("words"))) if found else None


def _unquoted(text: str, quoted: list[Secret]) -> Iterator[Secret]:
    """Yield the secrets of every other spelling that start outside code and outside the quoted ones."""
    reached = 0
    if front := find_front_matter(text):
        reached = front.end
        yield front
    ahead = quoted[::-1]
    fenced = _Fences(text)
    line_start = searched = 0
    while sign := _SIGN.search(text, reached):
        place = sign.start()
        while ahead and ahead[-1].end <= place:
            ahead.pop()
        if ahead and ahead[-1].start <= place:
            reached = ahead[-1].end
            continue
        line_start = text.rfind("\n", searched, place) + 1 or line_start
        searched = place
        found = fenced.at(place, line_start) or _at_sign(text, place, line_start)
        if isinstance(found, Secret):
            yield found
        reached = found.end if isinstance(found, Secret) else found


class _Fences:
    """Reads a text's fenced blocks as a search for secrets meets them."""

    def __init__(self, text: str) -> None:
        self._text = text
        # The last lines of the admonitions that the search is inside. Those hold prose, not code.
        self._last_lines: set[int] = set()
        self._left_open = False

    def at(self, place: int, line_start: int) -> Secret | int | None:
        """Return the secret that a fence opens here, or where to go on from, or None if it is no fence."""
        text = self._text
        if not text.startswith(("```", "~~~"), place):
            return None
        if line_start in self._last_lines:
            return line_end(text, place)
        if self._left_open and not _ADMONITION.search(text, place, place + 40):
            return None
        if not (fence := fence_at(text, line_start)) or fence.start != place:
            return None
        if _ADMONITION.match(fence.info):
            return Secret(Spelling.FENCE, place, fence.end, fence.inside)
        self._left_open = not fence.closed
        if fence.closed and not fence.info.startswith("ad-"):
            return fence.end
        self._last_lines.add(fence.inside.stop + 1)
        return int(fence.inside.start)


def _at_sign(text: str, place: int, line_start: int) -> Secret | int:
    """Return the secret that starts at this sign, or else where to go on from."""
    if skipped := _SKIPPED.match(text, place):
        return skipped.end()
    if comment := _COMMENT.match(text, place):
        return Secret(Spelling.COMMENT, place, comment.end(), slice(*comment.span(comment.lastgroup or 0)))
    # In a table, two bars are an empty cell unless they have a space before them and none after.
    if (bars := _BARS.match(text, place)) and (
        (text[place - 1] == " " and text[place + 2] != " ") or not _TABLE_ROW.match(text, line_start)
    ):
        return Secret(Spelling.BARS, place, bars.end(), slice(*bars.span("words")))
    if (tag := _TAG.match(text, place)) and (
        tag["name"].lower() == "secret" or _HIDING.search(tag["attributes"])
    ):
        return _element(text, tag)
    if text.startswith(":::", place) and (colons := _COLONS.match(text, line_start)):
        if place < colons.start("name") and re.match(_NAME, colons["name"], re.IGNORECASE):
            return _between_colons(text, place, colons.end())
        return max(colons.start("name"), place + 3)
    return place + 1


def _between_colons(text: str, start: int, inside: int) -> Secret:
    """Return the secret that runs from a `:::secret` line to the line of colons that closes it."""
    depth = 1
    for line in _COLONS.finditer(text, inside):
        depth += 1 if line["name"] else -1
        if not depth:
            return Secret(Spelling.FENCE, start, line.end(), slice(inside, line.start()))
    return Secret(Spelling.FENCE, start, len(text), slice(inside, len(text)))


def _element(text: str, opening: re.Match[str]) -> Secret:
    """Return the secret that runs from this opening tag to the tag that closes it."""
    if opening["name"].lower() in ("img", "input", "br", "hr"):
        return Secret(Spelling.ELEMENT, *opening.span(), slice(*opening.span()))
    depth = 1
    for tag in re.compile(rf"<(/?){opening['name']}(?![\w-])[^<>]*>", re.IGNORECASE).finditer(
        text, opening.end()
    ):
        depth += -1 if tag[1] else 1
        if not depth:
            return Secret(Spelling.ELEMENT, opening.start(), tag.end(), slice(opening.end(), tag.start()))
    return Secret(Spelling.ELEMENT, opening.start(), len(text), slice(opening.end(), len(text)))
