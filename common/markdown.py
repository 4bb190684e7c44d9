"""Markdown as HTML that runs nothing and loads nothing, in time and size bounded by the text's."""

import re
from collections.abc import Iterator
from functools import lru_cache
from html import escape
from typing import Any
from urllib.parse import quote

import pyromark
from markupsafe import Markup

# Tables and reused links can swell a text a thousandfold. Past these, it is shown as it was typed.
MAX_GROWTH = 10
MAX_DEPTH = 40

_OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH
_SCHEME = re.compile(r"([^/?#:]*):")
_SAFE_SCHEMES = ("http", "https", "mailto", "tel")
_ELEMENTS = {
    "Paragraph": ("<p>", "</p>\n"),
    "HtmlBlock": ("<p>", "</p>\n"),
    "BlockQuote": ("<blockquote>\n", "</blockquote>\n"),
    "CodeBlock": ("<pre><code>", "</code></pre>\n"),
    "Item": ("<li>", "</li>\n"),
    "Table": ("<table>\n", "</tbody>\n</table>\n"),
    "TableHead": ("<thead>\n<tr>", "</tr>\n</thead>\n<tbody>\n"),
    "TableRow": ("<tr>", "</tr>\n"),
    "Emphasis": ("<em>", "</em>"),
    "Strong": ("<strong>", "</strong>"),
    "Strikethrough": ("<s>", "</s>"),
}


class _TooComplex(Exception):
    pass


def markdown(text: str) -> Markup:
    return Markup(_rendered(text).decode())


@lru_cache(maxsize=256)
def _rendered(text: str) -> bytes:
    """Kept as bytes, since one emoji would make a string of markup four times the size."""
    room = MAX_GROWTH * len(text) + 2000
    html = bytearray()
    try:
        for piece in _pieces(text):
            html += piece.encode()
            if len(html) > room:
                raise _TooComplex
    except _TooComplex:
        return f"<p>{_lines(text)}</p>\n".encode()
    return bytes(html)


def _lines(text: str) -> str:
    return escape(text).replace("\n", "<br>\n")


def _split(event: Any) -> tuple[str, Any]:
    """The parser gives a bare name, or a name with its details."""
    return (event, None) if isinstance(event, str) else next(iter(event.items()))


def _pieces(text: str) -> Iterator[str]:
    inside: list[str] = []
    closings: list[str] = []
    for event, content in map(_split, pyromark.events(text, options=_OPTIONS)):
        if event == "Start":
            name, details = _split(content)
            opening, closing = _element(name, details, inside)
            inside.append(name)
            closings.append(closing)
            if len(inside) > MAX_DEPTH:
                raise _TooComplex
            yield opening
        elif event == "End":
            inside.pop()
            yield closings.pop()
        elif event == "Text":
            yield escape(content)
        elif event == "Code":
            yield f"<code>{escape(content)}</code>"
        elif event in ("Html", "InlineHtml"):
            yield _lines(content)
        else:
            yield "<hr>\n" if event == "Rule" else "<br>\n"


def _element(name: str, details: Any, inside: list[str]) -> tuple[str, str]:
    if name == "Heading":
        level = min(int(details["level"][1]) + 2, 6)  # Below the page's own headings.
        return f"<h{level}>", f"</h{level}>\n"
    if name == "List":
        if details is None:
            return "<ul>\n", "</ul>\n"
        return ("<ol>\n" if details == 1 else f'<ol start="{details}">\n'), "</ol>\n"
    if name == "TableCell":
        return ("<th>", "</th>\n") if "TableHead" in inside else ("<td>", "</td>\n")
    if name == "Link":
        return _link(details)
    if name == "Image":  # A page loads nothing from another host, so a picture is a link to it.
        opening, closing = ("", "") if "Link" in inside else _link(details)
        return f"!{opening}", closing
    return _ELEMENTS[name]


def _link(details: dict[str, str]) -> tuple[str, str]:
    address = quote(details["dest_url"], safe="%/:?#@!$&'()*+,;=")
    if details["link_type"] == "Email":
        address = f"mailto:{address}"
    scheme = _SCHEME.match(address)
    if scheme and scheme[1].lower() not in _SAFE_SCHEMES:
        return "[", f"]({escape(details['dest_url'])})"
    title = f' title="{escape(details["title"])}"' if details["title"] else ""
    return f'<a href="{escape(address)}"{title}>', "</a>"
