from markdown_it import MarkdownIt
from markupsafe import Markup

# Raw HTML stays text, and images are off because a page loads nothing from another host.
_PARSER = MarkdownIt("js-default", {"breaks": True}).disable("image")


def markdown(text: str) -> Markup:
    tokens = _PARSER.parse(text)
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(int(token.tag[1]) + 2, 6)}"  # Below the page's own headings.
        token.attrs.pop("style", None)  # The Content-Security-Policy forbids a table's inline alignment.
    return Markup(_PARSER.renderer.render(tokens, _PARSER.options, {}))
