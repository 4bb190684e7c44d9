"""Parsing Markdown into a tree."""

import re
from dataclasses import dataclass, field
from typing import Any

import pyromark
from pyromark import Options

from common.markdown.slots import Slot, plain, slot_for

MAX_DEPTH = 40
# CommonMark wants a space or punctuation outside emphasis that starts or ends with punctuation. Chinese,
# Japanese and Korean have no such space, so a character that no text holds stands in for a letter inside it.
FILLER = "\ufffe"

_OPTIONS = Options.ENABLE_TABLES | Options.ENABLE_STRIKETHROUGH | Options.ENABLE_WIKILINKS
NOTE_OPTIONS = _OPTIONS | Options.ENABLE_FOOTNOTES | Options.ENABLE_TASKLISTS
_CJK_LETTER = "[\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7a3]"
_PUNCTUATION = '[\u3001-\u3003\u3008-\u301f\uff01-\uff0f\uff1a-\uff1f“”‘’…"().,!?:]'
_TIGHT_EMPHASIS = re.compile(
    rf"(?<={_PUNCTUATION})(?P<closing>(?:\*{{1,3}}|~~)(?={_CJK_LETTER}))"
    rf"|(?<={_CJK_LETTER})(?P<opening>(?:\*{{1,3}}|~~)(?={_PUNCTUATION}))"
)


class TooComplex(Exception):
    """A text nests too deeply, or swells too much, to be drawn."""


@dataclass(slots=True)
class Node:
    """An element, under the parser's name for it and with the details that the parser gives."""

    name: str
    details: Any = None
    inside: list["Child"] = field(default_factory=list)


Child = Node | Slot | str


def split_event(event: Any) -> tuple[str, Any]:
    """Return a parser event's name and details. The parser gives some as a bare name."""
    return (event, None) if isinstance(event, str) else next(iter(event.items()))


def words_in(children: list[Child]) -> str:
    """The text within these parts of a tree, on one line."""

    def words(child: Child) -> str:
        if isinstance(child, Node):
            return " " if child.name.endswith("Break") else words_in(child.inside)
        return child if isinstance(child, str) else plain(child)

    return "".join(map(words, children))


def parsed(text: str, *, as_note: bool) -> Node:
    """Parse Markdown, and return the tree's root. Raises `TooComplex` if it nests too deeply."""
    unclosed = [Node("Text")]
    for event in pyromark.events(_with_fillers(text), options=NOTE_OPTIONS if as_note else _OPTIONS):
        name, details = split_event(event)
        if name == "Text":
            unclosed[-1].inside.append(details.replace(FILLER, ""))
        elif name == "Start":
            unclosed.append(Node(*split_event(details)))
            if len(unclosed) > MAX_DEPTH:
                raise TooComplex
        elif name == "End":
            closed = unclosed.pop()
            unclosed[-1].inside.append(_slot_or_node(closed, as_note))
        elif name in ("Code", "Html", "InlineHtml"):
            unclosed[-1].inside.append(Node(name, inside=[details.replace(FILLER, "")]))
        else:
            unclosed[-1].inside.append(Node(name, details))
    return unclosed[0]


def _slot_or_node(node: Node, as_note: bool) -> Child:
    """The slot for a link or picture within the campaign, or else the node itself."""
    if node.name in ("Link", "Image"):
        node.details["dest_url"] = node.details["dest_url"].replace(FILLER, "")
        return slot_for(node.name, node.details, words_in(node.inside), as_note=as_note) or node
    return node


def _with_fillers(text: str) -> str:
    """Put `FILLER` inside emphasis that CommonMark would miss beside Chinese, Japanese or Korean."""
    if text.isascii():
        return text
    return _TIGHT_EMPHASIS.sub(lambda run: FILLER + run[0] if run["closing"] else run[0] + FILLER, text)
