"""What Obsidian adds to Markdown and the parser does not know, found in a note's tree.

That is callouts, highlights, block ids, footnotes within a line and tasks with any sign. Headings and blocks
gain anchors here, and a GM's secrets within a line become elements.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, groupby
from typing import NamedTuple

from common.markdown.outline import BLOCK_ID, block_anchor, heading_anchor
from common.markdown.slots import Slot
from common.markdown.tree import Child, Node, words_in
from common.secret_blocks import SECRET_CLOSES, SECRET_OPENS

_CALLOUT = re.compile(r"\[!\s*([^\]|]+?)\s*(?:\|[^\]]*)?\]([+-]?)[ \t]*")
_OTHER_TASK = re.compile(r"\[[^\s\]]\] ")
_ENDS_WITH_ID = re.compile(rf"(?:^|\s)\^({BLOCK_ID})\s*$")
_HOLD_LINES = {"Paragraph", "Item", "TableCell"}
_WITHIN_LINES = {"Emphasis", "Strong", "Strikethrough", "Link"}
_BLOCKS = {"Paragraph", "List", "BlockQuote", "Callout", "Table", "CodeBlock", "Heading", "Rule"}


class _Pair(NamedTuple):
    """Signs that stand round words, and the node that they make of them."""

    name: str
    opening: re.Pattern[str]
    closing: re.Pattern[str]


_SECRET = _Pair("Secret", re.compile(SECRET_OPENS), re.compile(SECRET_CLOSES))
_HIGHLIGHT = _Pair("Highlight", re.compile(r"(?<!=)==(?![\s=])"), re.compile(r"(?<![\s=])==(?!=)"))
_FOOTNOTE = _Pair("FootnoteWithinLine", re.compile(r"\^\["), re.compile(r"\]"))


def understand(root: Node) -> None:
    """Change a note's tree, so that it holds what Obsidian would show."""
    _Reading().read(root)
    _gather_footnotes(root)


class _Reading:
    """One pass through a note's tree."""

    def __init__(self) -> None:
        self._headings: Counter[str] = Counter()

    def read(self, node: Node, depth: int = 0) -> list[Child]:
        """Change a node and all that is inside it, and return what stands in its place.

        Emphasis may hold just one end of a secret. The secret's sign is then repeated outside it.
        """
        if node.name in ("CodeBlock", "Code"):
            return [node]
        node.inside = _joined(node.inside)
        if node.name == "BlockQuote":
            _make_callout(node)
        elif node.name == "Item":
            _make_task(node)
        elif node.name == "Heading":
            self._add_anchor(node, numbered=depth == 1)
        if node.name in ("Paragraph", "Item") and (block := _take_block_id(node.inside)):
            node.inside.insert(0, block)
        read = (self.read(child, depth + 1) if isinstance(child, Node) else [child] for child in node.inside)
        node.inside = list(chain.from_iterable(read))
        starts_inside, ends_inside = _pair_up(node)
        node.inside = list(_with_blocks_apart(node))
        if node.name not in _WITHIN_LINES:
            return [node]
        return [*SECRET_CLOSES * starts_inside, node, *SECRET_OPENS * ends_inside]

    def _add_anchor(self, heading: Node, *, numbered: bool) -> None:
        """Give a heading its anchor, unless it is in a quote or list, where Obsidian finds none either."""
        if numbered:
            open_words = re.sub(f"{SECRET_OPENS}.*?{SECRET_CLOSES}", "", words_in(heading.inside))
            heading.inside.insert(0, Slot("anchor", heading_anchor(open_words, self._headings)))


def _joined(children: list[Child]) -> list[Child]:
    """Join neighbouring texts, which the parser splits at every sign."""
    joined: list[Child] = []
    for is_text, run in groupby(children, lambda child: isinstance(child, str)):
        found = list(run)
        joined += ["".join(map(str, found))] if is_text else found
    return joined


def _is(child: Child, *names: str) -> bool:
    """Whether this is a node with one of these names."""
    return isinstance(child, Node) and child.name in names


def _first_line_holder(node: Node) -> Node:
    """The node whose children start this one's first line: its first paragraph, or itself."""
    first = node.inside[0] if node.inside else ""
    if isinstance(first, Node) and first.name == "Paragraph":
        first.inside = _joined(first.inside)
        return first
    return node


def _make_callout(quote: Node) -> None:
    """Make a callout of a quote that starts as in `[!tip]- A title`."""
    paragraph = _first_line_holder(quote)
    first = paragraph.inside[0] if paragraph.inside else None
    if not (isinstance(first, str) and (marker := _CALLOUT.match(first))):
        return
    kind, fold = marker.groups()
    line = [first[marker.end() :], *paragraph.inside[1:]]
    ends = next((n for n, child in enumerate(line) if _is(child, "SoftBreak", "HardBreak")), len(line))
    title = [child for child in line[:ends] if child] or [kind.replace("-", " ").capitalize()]
    paragraph.inside = line[ends + 1 :]
    quote.inside.insert(0, Node("FoldTitle" if fold else "CalloutTitle", inside=title))
    quote.name = "Callout"
    quote.details = (kind.lower(), fold)


def _make_task(item: Node) -> None:
    """Make a task of a list's item that starts with a box. Any sign in the box ticks it."""
    line = _first_line_holder(item).inside
    if line and isinstance(line[0], str) and (box := _OTHER_TASK.match(line[0])):
        line[:1] = [Node("TaskListMarker", True), line[0][box.end() :]]
    if any(_is(child, "TaskListMarker") for child in (*item.inside[:1], *line[:1])):
        item.name = "Task"


def _take_block_id(children: list[Child]) -> Slot | None:
    """Take the `^id` off the end of a paragraph's or an item's own words, and return its anchor."""
    end = next((n for n, child in enumerate(children) if _is(child, *_BLOCKS)), len(children))
    last = children[end - 1] if end else None
    if not (isinstance(last, str) and (found := _ENDS_WITH_ID.search(last))):
        return None
    left = last[: found.start()]
    on_its_own_line = not left and end > 1 and _is(children[end - 2], "SoftBreak")
    children[end - 1 - on_its_own_line : end] = [left] if left else []
    return Slot("anchor", block_anchor(found[1]))


def _take_table_id(table: Node) -> Slot | None:
    """Take off a table's last row if it is only an `^id`, and return its anchor."""
    row = table.inside[-1]
    found = _ENDS_WITH_ID.match(words_in([row]).strip()) if _is(row, "TableRow") else None
    if found:
        table.inside.pop()
    return found and Slot("anchor", block_anchor(found[1]))


def _with_blocks_apart(parent: Node) -> Iterator[Child]:
    """Yield a node's children, with embeds out of their paragraphs, and no paragraph that is left empty.

    An embed that cannot stand as a block is a link. A block's anchor goes before the block.
    """
    held: list[Child] = []
    for child in parent.inside:
        if isinstance(child, Node) and child.name == "Paragraph":
            parts = list(_split_at_embeds(child))
            if len(parts) == 1 and isinstance(parts[0], Slot) and parts[0].kind == "anchor":
                yield from (*parts, *held)
                held = []
                continue
        elif isinstance(child, Node) and child.name == "Table" and (anchor := _take_table_id(child)):
            parts = [anchor, child]
        elif isinstance(child, Slot) and child.kind == "embed" and parent.name not in {"Task", *_HOLD_LINES}:
            parts = [child._replace(kind="link")]
        else:
            parts = [child]
        yield from held
        held = parts
    yield from held


def _split_at_embeds(paragraph: Node) -> Iterator[Child]:
    """Yield a paragraph as its embeds and the paragraphs between them. A lone anchor needs no paragraph."""
    for is_embed, run in groupby(
        paragraph.inside, lambda child: isinstance(child, Slot) and child.kind == "embed"
    ):
        children = list(run)
        while children and _is_space(children[0]):
            del children[0]
        while children and _is_space(children[-1]):
            del children[-1]
        if is_embed or all(isinstance(child, Slot) and child.kind == "anchor" for child in children):
            yield from children
        else:
            yield Node("Paragraph", inside=children)


def _is_space(child: Child) -> bool:
    return not child.strip() if isinstance(child, str) else _is(child, "SoftBreak", "HardBreak")


def _pair_up(node: Node) -> tuple[bool, bool]:
    """Make nodes of the children between paired signs. Say if the node starts, and ends, within a secret."""
    text = "".join(child for child in node.inside if isinstance(child, str))
    starts_inside = SECRET_CLOSES in text.partition(SECRET_OPENS)[0]
    ends_inside = SECRET_OPENS in text.rpartition(SECRET_CLOSES)[2]
    if SECRET_OPENS in text or SECRET_CLOSES in text:
        whole = [SECRET_OPENS * starts_inside, *node.inside, SECRET_CLOSES * ends_inside]
        node.inside = _paired(whole, _SECRET)
    for pair, sign in ((_HIGHLIGHT, "=="), (_FOOTNOTE, "^[")):
        if sign in text:
            node.inside = _paired(node.inside, pair)
    return starts_inside, ends_inside


def _paired(children: list[Child], pair: _Pair) -> list[Child]:
    """The children, with each run between the pair's signs in a node. A sign that is never closed stays."""
    done: list[Child] = []
    within: list[Child] | None = None
    for child in children:
        reached = 0
        while isinstance(child, str):
            sign = (pair.opening if within is None else pair.closing).search(child, reached)
            if not sign:
                child = child[reached:]
                break
            if within is None:
                done.append(child[reached : sign.start()])
                within = [sign[0]]
            else:
                node = Node(pair.name, inside=[*within[1:], child[reached : sign.start()]])
                _pair_up(node)
                node.inside = list(_with_blocks_apart(node))
                done.append(node)
                within = None
            reached = sign.end()
        (done if within is None else within).append(child)
    return done + (within or [])


def _gather_footnotes(root: Node) -> None:
    """Number the footnotes in the order that the text refers to them, and move them to its end.

    One that stands in a quote, or within a secret, stays in it.
    """
    numbers: dict[object, int] = {}
    gathered: list[Node] = []

    def number_of(label: object) -> int:
        return numbers.setdefault(label, len(numbers) + 1)

    def as_footnote(number: int, inside: list[Child]) -> Node:
        return Node("Footnote", number, [Slot("anchor", f"note-{number}"), *inside])

    def visit(node: Node, *, in_quote: bool) -> None:
        for child in node.inside:
            if isinstance(child, Node):
                visit(child, in_quote=in_quote or child.name in ("BlockQuote", "Secret"))
                if child.name == "FootnoteReference":
                    child.details = number_of(child.details.casefold())
                elif child.name == "FootnoteWithinLine" and in_quote:
                    child.name = "Text"
                    child.inside = ["(", *child.inside, ")"]
                elif child.name == "FootnoteWithinLine":
                    child.name = "FootnoteReference"
                    child.details = number_of(len(numbers))
                    gathered.append(as_footnote(child.details, child.inside))
                    child.inside = []
                elif child.name == "FootnoteDefinition":
                    definitions.append((child, in_quote))

    definitions: list[tuple[Node, bool]] = []
    visit(root, in_quote=False)
    for definition, stays in definitions:
        footnote = as_footnote(number_of(definition.details.casefold()), definition.inside)
        definition.name = "Text"
        definition.inside = [footnote] if stays else []
        gathered += [] if stays else [footnote]
    if gathered:
        root.inside.append(
            Node("Footnotes", inside=[*sorted(gathered, key=lambda footnote: footnote.details)])
        )
