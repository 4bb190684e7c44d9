"""Every relative link, image and anchor in the manual leads somewhere."""

import re
from collections import Counter
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from tests.process import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def parse(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def addresses(tokens):
    for token in tokens:
        if token.type in ("html_block", "html_inline"):
            yield from re.findall(r'\b(?:href|src)="(.*?)"', token.content)
        yield from (token.attrs[name] for name in ("href", "src") if name in token.attrs)
        yield from addresses(token.children or ())


def anchors(page):
    """As GitHub names headings."""
    tokens = parse(page)
    seen = Counter()
    for place, token in enumerate(tokens):
        if token.type == "heading_open":
            title = "".join(part.content for part in tokens[place + 1].children)
            name = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
            yield f"{name}-{seen[name]}" if seen[name] else name
            seen[name] += 1


def broken(page):
    for address in addresses(parse(page)):
        url = urlsplit(address)
        if url.scheme or url.netloc:
            continue
        target = page.parent / unquote(url.path) if url.path else page
        if not target.exists() or (url.fragment and unquote(url.fragment) not in anchors(target)):
            yield address


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_resolves(page):
    assert list(broken(page)) == []


def test_broken_links_are_found(tmp_path):
    (tmp_path / "other.md").write_text("# The `log`, again\n# The log again\n```\n# Code\n```\n")
    (page := tmp_path / "page.md").write_text(
        "# Top\n[a](#top) [b](other.md#the-log-again-1) [c](https://example.org/) `[d](code.md)`\n\n"
        '[e](#bottom) [f](other.md#code) ![g](lost.png)\n\n<img src="gone.png">\n\n'
        "| A |\n|---|\n| [h](no.md) |\n"
    )
    assert list(broken(page)) == ["#bottom", "other.md#code", "lost.png", "gone.png", "no.md"]


@pytest.mark.parametrize("guide", ["players.md", "gms.md"])
def test_a_guide_uses_the_words_on_the_screen(guide):
    sources = [*(ROOT / "templates").rglob("*.html")]
    for room in ("rolls", "world", "scenes", "story", "history", "notify", "table", "twofold"):
        sources += (ROOT / room).rglob("*.py")
    shown = " ".join(" ".join(source.read_text(encoding="utf-8").split()) for source in sources)
    bold = re.findall(r"\*\*(.+?)\*\*", (ROOT / "docs" / guide).read_text(encoding="utf-8"), re.S)
    labels = {" ".join(label.split()).removeprefix("+ ") for path in bold for label in path.split("→")}
    assert labels
    assert {label for label in labels if label not in shown} == set()
