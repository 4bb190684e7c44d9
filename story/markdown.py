"""A post's Markdown, less the rules that prose sets off by accident."""

import re
from collections.abc import Iterator
from functools import lru_cache

from markupsafe import Markup

from common.markdown import Slot, pieces

_FENCED = re.compile(r"(^(?:```[^`\n]*|~~~[^~\n]*)$.*?(?:^```|^~~~|\Z))", re.MULTILINE | re.DOTALL)
_NUMBERED = re.compile(r"^(\d{1,9})(?=[.)](?!\S))", re.MULTILINE)
_SPOKEN = re.compile(r"^- +(?=[^\s-])", re.MULTILINE)
_ACCIDENTS = [
    (re.compile(pattern, re.MULTILINE), meant)
    for pattern, meant in (
        # An indented paragraph would be code, and its rolls would not be rolled.
        (r"^(?: {4}| {0,3}\t)[ \t]*(?![ \t]|(?:[-+*]|\d+[.)]) )", ""),
        # "[OOC]: brb" would define a link, and show nothing.
        (r"^( {0,3}\[[^\[\]\n]+\]):", r"\1\\:"),
        # A break in the story would make a heading of the paragraph above it.
        (r"^(?=---+ *$)", "\n"),
        # A sign on its own, or a face such as >_<.
        (r"^(?=(?:--?|=+|[+*]|#+) *$|>[_.<:])", r"\\"),
    )
]


def unfenced(text: str) -> str:
    """Return the text without its fenced code blocks."""
    return "\n".join(_FENCED.split(text)[::2])


@lru_cache(maxsize=32)  # Every load of a table shows the same posts, which may be long.
def as_story(text: str) -> str:
    """Rewrite a post's Markdown so that ordinary prose does not become code, a list or a heading."""
    parts = _FENCED.split(text)
    # "1847. The light went out" is no list, and a countdown would be numbered upward.
    first = _NUMBERED.search(unfenced(text))
    accidents = _ACCIDENTS if first and first[1] == "1" else [*_ACCIDENTS, (_NUMBERED, r"\1\\")]
    for pattern, meant in accidents:
        parts[::2] = [pattern.sub(meant, part) for part in parts[::2]]
    return "".join(parts)


def as_dialogue(text: str) -> str:
    """Rewrite each hyphen that would start a list as the dash that starts a line of speech."""
    parts = _FENCED.split(text)
    parts[::2] = [_SPOKEN.sub("– ", part) for part in parts[::2]]
    return "".join(parts)


def story_pieces(text: str) -> Iterator[Markup | Slot]:
    """Render a post as pieces of HTML, with slots for its links, pictures and rolls."""
    return pieces(as_story(text))


def commands_in(text: str) -> list[Slot]:
    """Return the slots of a post's inline commands, such as `[[/r Stealth]]`."""
    return [piece for piece in story_pieces(text) if isinstance(piece, Slot) and piece.kind == "command"]
