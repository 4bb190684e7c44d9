"""Where a Markdown text holds code, in which signs mean nothing."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

# A backslash and the sign that it escapes, or code within a line.
ESCAPED_OR_CODE = r"\\[^\n]|(?<!`)(?P<ticks>`{1,3})(?!`)[^\n]+?(?<!`)(?P=ticks)(?!`)"
_OPENING = re.compile(r"^[ \t>*+\-\d.)]{0,40}?(?P<signs>`{3,}+(?=[^`\n]*$)|~{3,}+)(?P<info>.*)", re.MULTILINE)


class Fence(NamedTuple):
    """A fenced block. One that is never closed runs to the end of the text."""

    start: int
    end: int
    inside: slice
    # What follows the opening signs, such as a language.
    info: str
    closed: bool


def fence_at(text: str, line_start: int) -> Fence | None:
    """Return the fenced block that this line opens, if it opens one."""
    if not (opening := _OPENING.match(text, line_start)):
        return None
    signs = opening["signs"]
    closing = re.compile(rf"\n[ \t>]*+{signs}{signs[0]}*+[ \t]*+(?=\n|\Z)").search(text, opening.end())
    inside_end, end = closing.span() if closing else (len(text), len(text))
    inside = slice(opening.end(), inside_end)
    return Fence(opening.start("signs"), end, inside, opening["info"].strip(), bool(closing))


def fences(text: str) -> Iterator[Fence]:
    """Yield a text's fenced blocks."""
    reached = 0
    for line in _OPENING.finditer(text) if "```" in text or "~~~" in text else ():
        if line.start() >= reached and (fence := fence_at(text, line.start())):
            reached = fence.end
            yield fence


def replace_outside_code(pattern: str, change: Callable[[re.Match[str]], str], text: str) -> str:
    """Replace each match of the pattern with what `change` returns, unless it is escaped or in code."""
    either = re.compile(f"(?P<code>{ESCAPED_OR_CODE})|{pattern}", re.MULTILINE)

    def replaced(prose: str) -> str:
        return either.sub(lambda found: found["code"] or change(found), prose)

    done = []
    reached = 0
    for fence in fences(text):
        done += [replaced(text[reached : fence.start]), text[fence.start : fence.end]]
        reached = fence.end
    return "".join(done) + replaced(text[reached:])
