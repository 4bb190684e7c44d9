"""Writing a Markdown tree as HTML. Every element is closed, and every `<` and `>` in text is escaped."""

import re
from collections.abc import Iterator
from html import escape
from urllib.parse import quote

from common.markdown.slots import Slot, plain
from common.markdown.tags import BREAK
from common.markdown.tree import FILLER, Node, TooComplex

_SCHEME = re.compile(r"([^/?#:]*):")
_SAFE_SCHEMES = ("http", "https", "mailto", "tel")
# It ends before the punctuation of its sentence, and holds only brackets that it closes.
_ADDRESS = re.compile(r"(https?://(?:\([\w%-]*\)|[.,;:!?']{0,3}[\w#$%&*+/=@~-])+)")
_ELEMENTS = {
    "Text": ("", ""),
    "Paragraph": ("<p>", "</p>\n"),
    "HtmlBlock": ("<p>", "</p>\n"),
    "Html": ("", ""),
    "InlineHtml": ("", ""),
    "BlockQuote": ("<blockquote>\n", "</blockquote>\n"),
    "CodeBlock": ("<pre><code>", "</code></pre>\n"),
    "Code": ("<code>", "</code>"),
    "Item": ("<li>", "</li>\n"),
    "Table": ("<table>\n", "</tbody>\n</table>\n"),
    "TableHead": ("<thead>\n<tr>", "</tr>\n</thead>\n<tbody>\n"),
    "TableRow": ("<tr>", "</tr>\n"),
    "Emphasis": ("<em>", "</em>"),
    "Strong": ("<strong>", "</strong>"),
    "Strikethrough": ("<s>", "</s>"),
    "Rule": ("<hr>\n", ""),
    "SoftBreak": ("<br>\n", ""),
    "HardBreak": ("<br>\n", ""),
    # These are made by `obsidian`.
    "Highlight": ("<mark>", "</mark>"),
    "Secret": ('<span class="secret" title="GMs only">', "</span>"),
    "Task": ('<li class="task">', "</li>\n"),
    "CalloutTitle": ('<p class="callout-title">', "</p>\n"),
    "FoldTitle": ('<summary class="callout-title">', "</summary>\n"),
    "Footnotes": ('<div class="footnotes">\n', "</div>\n"),
}
_NO_LINKS_IN = {"Link", "Image", "CodeBlock", "Code", "Html", "InlineHtml"}


def written(root: Node, *, room: int) -> str:
    """A tree's HTML, with its slots encoded. Raises `TooComplex` if it is longer than `room`."""
    html = []
    for piece in _html(root, (root.name,)):
        html.append(piece)
        if (room := room - len(piece)) < 0:
            raise TooComplex
    return "".join(html).replace(FILLER, "")


def as_typed(text: str) -> str:
    """A text as one paragraph, with no Markdown."""
    return f"<p>{_lines(text)}</p>\n"


def _lines(text: str) -> str:
    """Escape text, keeping its line breaks."""
    return escape(text).replace("\n", "<br>\n")


def _html(parent: Node, inside: tuple[str, ...]) -> Iterator[str]:
    """Yield the HTML of a node's children. `inside` names the node and those round it."""
    for child in parent.inside:
        if isinstance(child, str):
            yield _text(child, inside)
        elif isinstance(child, Slot):
            yield escape(plain(child)) if "Link" in inside else _encoded(child)
        else:
            opening, closing = _element(child, inside)
            yield opening
            yield from _html(child, (*inside, child.name))
            yield closing


def _encoded(slot: Slot) -> str:
    """Encode a slot between NULs, which no text holds, so that the cache stays one string of bytes."""
    return f"\0{slot.kind}\0{slot.target}\0{slot.words}\0".replace(BREAK, " ")


def _text(text: str, inside: tuple[str, ...]) -> str:
    """Escape text, making a link of each web address in it."""
    if inside[-1] in ("Html", "InlineHtml"):
        return _lines(text)
    if "://" in text and _NO_LINKS_IN.isdisjoint(inside):
        parts = map(escape, _ADDRESS.split(text))
        html = "".join(f'<a href="{part}">{part}</a>' if n % 2 else part for n, part in enumerate(parts))
    else:
        html = escape(text)
    return html.replace(BREAK, "<br>\n")


def _element(node: Node, inside: tuple[str, ...]) -> tuple[str, str]:
    """Return an element's opening and closing HTML."""
    if simple := _ELEMENTS.get(node.name):
        return simple
    details = node.details
    match node.name:
        case "Heading":
            level = min(int(details["level"][1]) + 2, 6)  # Below the page's own headings.
            return f"<h{level}>", f"</h{level}>\n"
        case "List" if details is None:
            return "<ul>\n", "</ul>\n"
        case "List":
            return ("<ol>\n" if details == 1 else f'<ol start="{details}">\n'), "</ol>\n"
        case "TableCell":
            return ("<th>", "</th>\n") if "TableHead" in inside else ("<td>", "</td>\n")
        case "Link":
            return _link(details)
        case "Image":  # A page loads nothing from another host, so a picture is a link to it.
            opening, closing = ("", "") if "Link" in inside else _link(details)
            return f"!{opening}", closing
        case "TaskListMarker":
            state = 'checked aria-label="Done"' if details else 'aria-label="Not done"'
            return f'<input type="checkbox" disabled {state}> ', ""
        case "Callout":
            kind, fold = details
            tag = "details" if fold else "blockquote"
            return (
                f'<{tag} class="callout" data-callout="{escape(kind)}"{" open" * (fold == "+")}>\n',
                f"</{tag}>\n",
            )
        case "FootnoteReference":
            return f'<sup><a class="footnote" href="#note-{details}">{details}</a></sup>', ""
        case _:  # A footnote, the last name that there is.
            return f'<div class="footnote" data-number="{details}">', "</div>\n"


def _link(details: dict[str, str]) -> tuple[str, str]:
    """Return a link's opening and closing HTML, or its Markdown if its scheme is unsafe."""
    address = quote(details["dest_url"], safe="%/:?#@!$&'()*+,;=")
    if details["link_type"] == "Email":
        address = f"mailto:{address}"
    scheme = _SCHEME.match(address)
    if scheme and scheme[1].lower() not in _SAFE_SCHEMES:
        return "[", f"]({escape(details['dest_url'])})"
    title = f' title="{escape(details["title"])}"' if details["title"] else ""
    return f'<a href="{escape(address)}"{title}>', "</a>"
