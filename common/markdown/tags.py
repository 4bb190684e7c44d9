"""Dropping a note's HTML tags and keeping their words, before its Markdown is parsed."""

import re
from html import unescape

from common.code_spans import replace_outside_code

# Stands for `<br>` while a text is parsed. Cleaned text never holds it, nor the next.
BREAK = "\x0e"
_BLOCK_TAG = "\x0f"

_BLOCKS = re.compile(
    "address|article|aside|blockquote|body|caption|center|d[dlt]|details|div|fieldset|figcaption|figure|footer"
    "|form|h[1-6r]|head|header|html|legend|li|main|nav|[ou]l|p|pre|section|summary|table|t(body|foot|head|r)"
)
_WITHIN_LINES = re.compile(
    "[abiqsu]|abbr|audio|base|bdi|big|button|cite|code|col|colgroup|del|em|embed|font|iframe|input|ins|kbd"
    "|label|link|mark|math|meta|object|r[pt]|ruby|samp|small|source|span|strong|su[bp]|svg|time|tt|var"
    "|video|wbr"
)
# A link's brackets may hold what looks like a tag.
_LINKS = r"\[\[[^\[\]\n]*+\]\]|\]\(<[^<>\n]*+>"
NO_WORDS = r"(?i:<(?P<wordless>script|style)\b[^<>]*+>(?s:.*?)(?:</(?P=wordless)\s*>|\Z))"
_TAG = r"<(?P<closing>/?)(?P<name>[a-zA-Z][\w-]*+)(?P<attributes>[\s/][^<>]*+)?>"
_ATTRIBUTE = re.compile(r"""([\w-]++)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_HTML_BLOCK = re.compile(rf"^[ \t>]*+{_BLOCK_TAG}.*(?:\n.+)*", re.MULTILINE)
_INDENT = re.compile(r"^((?:> ?)*)[ \t]+", re.MULTILINE)
_AT_LINE_ENDS = re.compile(
    rf"^((?:> ?)*+)[ \t]*+{_BLOCK_TAG}[{_BLOCK_TAG} \t]*+|{_BLOCK_TAG}[{_BLOCK_TAG} \t]*+$", re.M
)
_BETWEEN_WORDS = re.compile(rf"{_BLOCK_TAG}[{_BLOCK_TAG} \t]*")


def without_tags(text: str, *, line_break: str = BREAK) -> str:
    """Drop a text's HTML tags, outside code. An `<img>` becomes a picture, and `<br>` a `line_break`.

    What only looks like a tag, such as `<villain>`, is escaped.
    """
    if "<" not in text:
        return text
    closed = set(re.findall(r"</([a-z][\w-]*+)", text.lower()))

    def dropped(found: re.Match[str]) -> str:
        """What stands in place of one tag."""
        if not found["name"]:
            return "" if found["wordless"] else found[0]
        name = found["name"].lower()
        attributes = found["attributes"] or ""
        if name == "br":
            return BREAK
        if name == "img":
            return _picture(attributes)
        if name in ("td", "th"):
            return " " if found["closing"] else _BLOCK_TAG * _starts_line(found)
        if _BLOCKS.fullmatch(name):
            return _BLOCK_TAG
        is_html = _WITHIN_LINES.fullmatch(name) or name in closed or "=" in attributes
        return "" if is_html else f"\\{found[0]}"

    text = replace_outside_code(f"{_LINKS}|{NO_WORDS}|{_TAG}", dropped, text)
    if _BLOCK_TAG in text:
        # HTML is indented for the eye, and Markdown would take that for code.
        text = _HTML_BLOCK.sub(lambda block: _INDENT.sub(r"\1", block[0]), text)
        text = _BETWEEN_WORDS.sub(BREAK, _AT_LINE_ENDS.sub(r"\1", text))
    # The end of a line breaks it already.
    return text.replace(f"{BREAK}\n", "\n").replace(BREAK, line_break)


def _starts_line(tag: re.Match[str]) -> bool:
    return not tag.string[max(tag.start() - 40, 0) : tag.start()].rpartition("\n")[2].strip()


def _picture(attributes: str) -> str:
    """The Markdown for an `<img>` with these attributes."""
    given = {name.lower(): unescape("".join(values)) for name, *values in _ATTRIBUTE.findall(attributes)}
    words = re.sub(r"[\[\]|\n]", " ", given.get("alt", ""))
    width = given.get("width", "").removesuffix("px")
    address = re.sub(r"[<>\n]", "", given.get("src", ""))
    return f"![{words}{f'|{width}' * width.isdigit()}](<{address}>)" if address else words
