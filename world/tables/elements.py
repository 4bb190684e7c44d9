"""A drawn note as a tree of elements, and the words in them that a roll may give."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import unescape

from common.secret_blocks import SECRET_CLOSES, SECRET_OPENS

# The renderer closes every element and escapes every `<` and `>` in text, so this is enough to read it.
_TOKEN = re.compile(r"<(/?)(\w+)([^>]*)>|[^<]+")
_EMPTY = ("br", "hr", "img", "input")
# Secrets, and what the page adds to the words that were written.
_LEFT_OUT = {"secret", "reveal", "for-gms", "missing", "footnote"}
# A secret within a link's words, and marks whose definitions are in another part of a long note.
_NOT_WORDS = re.compile(
    rf"{SECRET_OPENS}[^{SECRET_CLOSES}]*{SECRET_CLOSES}?|\[\^[^\[\]]*\]|(?<=\])\[[^\[\]]*\]"
)


@dataclass(slots=True)
class Element:
    tag: str
    attributes: str = ""
    # Where it lies in the HTML.
    start: int = 0
    end: int = 0
    inside: list["Element | str"] = field(default_factory=list)

    def children(self, *tags: str) -> list["Element"]:
        """The elements directly inside this one that have one of these tags."""
        return [each for each in self.inside if isinstance(each, Element) and each.tag in tags]

    def attribute(self, name: str) -> str:
        """An attribute's value, or nothing if the element lacks it."""
        return unescape(self.attributes.partition(f' {name}="')[2].partition('"')[0])

    @property
    def classes(self) -> list[str]:
        return self.attribute("class").split() if self.attributes else []

    @property
    def block(self) -> str:
        """The id of the block that this is the anchor of, if it is one."""
        name = (self.attribute("id") or self.attribute("data-anchor")) if "anchor" in self.classes else ""
        return name if name.startswith("block-") else ""

    def spoken(self) -> Iterator["Element | str"]:
        """Yield what is directly inside, less secrets and controls. An embed counts as the link to it."""
        for each in self.inside:
            if isinstance(each, str):
                yield _NOT_WORDS.sub("", each)
            elif "embed" in (classes := each.classes):
                yield " "
                yield from each.children("p")[:1]
                yield " "
            elif _LEFT_OUT.isdisjoint(classes) and each.tag not in ("button", "form"):
                yield each

    @property
    def text(self) -> str:
        """The words of all that is `spoken` in the element."""
        return "".join(each if isinstance(each, str) else each.text for each in self.spoken())

    @property
    def words(self) -> str:
        """Its text on one line."""
        return " ".join(self.text.split())


def tree_of(html: str) -> Element:
    """Parse rendered HTML into a tree of elements, and return its root."""
    inside = [Element("")]
    for token in _TOKEN.finditer(html):
        closing, tag, attributes = token.groups()
        if not tag:
            inside[-1].inside.append(unescape(token[0]))
        elif closing:
            inside.pop().end = token.end()
        elif tag not in _EMPTY and not attributes.endswith("/"):
            inside[-1].inside.append(element := Element(tag, attributes, token.start()))
            inside.append(element)
    return inside[0]
