"""Markdown as HTML that runs nothing and loads nothing, in time and size bounded by the text's."""

import re
from collections.abc import Iterator
from functools import lru_cache
from html import unescape

from markupsafe import Markup

from common.markdown import obsidian, tags, tree, writing
from common.markdown.slots import Slot, plain

__all__ = ["Slot", "bare", "markdown", "pieces", "plain"]

# Tables and reused links can swell a text a thousandfold. Past this, it is shown as it was typed.
MAX_GROWTH = 10
# A longer text is not worth its room in the cache.
_MOST_CACHED = 40_000
_TAG = re.compile("<[^>]*>")


def markdown(text: str, *, as_note: bool = False) -> Markup:
    """Render Markdown as HTML for no reader in particular, so a link to a note is only its words."""
    found = pieces(text, as_note=as_note)
    return Markup().join(plain(piece) if isinstance(piece, Slot) else piece for piece in found)


def bare(html: str) -> str:
    """The words of HTML that was made here, with its line breaks."""
    return unescape(_TAG.sub("", html)).strip()


def pieces(text: str, *, as_note: bool = False) -> Iterator[Markup | Slot]:
    """Render Markdown as runs of HTML, with a `Slot` wherever it depends on the reader.

    A text that is read `as_note` has all of Obsidian's Markdown, and its HTML tags are dropped.
    """
    render = _remembered if len(text) <= _MOST_CACHED else _rendered
    fields = iter(render(text.replace("\0", ""), as_note).decode().split("\0"))
    yield Markup(next(fields))
    for kind, target, words, html in zip(fields, fields, fields, fields, strict=True):
        yield Slot(kind, target, words)
        yield Markup(html)


def _rendered(text: str, as_note: bool) -> bytes:
    """Render Markdown with its slots encoded, or as it was typed if it is too complex.

    The result is bytes, since one emoji would make a cached string four times the size.
    """
    try:
        root = tree.parsed(tags.without_tags(text) if as_note else text, as_note=as_note)
        if as_note:
            obsidian.understand(root)
        return writing.written(root, room=MAX_GROWTH * len(text) + 2000).encode()
    except tree.TooComplex:
        return writing.as_typed(text).encode()


# Every load of a table shows the same posts, which may be long.
_remembered = lru_cache(maxsize=256)(_rendered)
