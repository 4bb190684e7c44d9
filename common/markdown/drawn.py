"""A note's HTML as a tree, for putting controls into it once it has been drawn for its reader."""

from collections.abc import Iterable

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString, PageElement, PreformattedString
from markupsafe import Markup

_CONTROLS = {"button", "select", "form", "sup"}
# An element with any other class was put beside the words.
_WRITTEN = {"anchor", "callout", "callout-title", "embed", "link", "pinned", "secret", "task"}


class Control(PreformattedString):
    """HTML that is put into a tree as it is, without being parsed."""


def tree_of(html: str) -> BeautifulSoup:
    """Parse a drawn note."""
    return BeautifulSoup(str(html), "html.parser")


def html_of(tree: BeautifulSoup) -> Markup:
    """Write a tree as HTML again."""
    return Markup(tree.decode())


def has_class(node: PageElement, name: str) -> bool:
    return isinstance(node, Tag) and name in node.get_attribute_list("class")


def is_secret(node: PageElement) -> bool:
    """Whether this element is a secret. An embedded note that players cannot read only looks like one."""
    return has_class(node, "secret") and not has_class(node, "embed")


def is_written(tag: Tag) -> bool:
    """Whether this element holds what the note's writer wrote, and is not a label or control beside it."""
    classes = tag.get_attribute_list("class")
    return tag.name not in _CONTROLS and (not classes or not _WRITTEN.isdisjoint(classes))


def open_words(nodes: Iterable[PageElement]) -> str:
    """The words that were written in these nodes, on one line and without any secret among them."""

    def words(node: PageElement) -> str:
        if isinstance(node, Tag):
            return "".join(map(words, node.contents)) if is_written(node) and not is_secret(node) else ""
        return str(node) if type(node) is NavigableString else ""

    return " ".join("".join(map(words, nodes)).split())
