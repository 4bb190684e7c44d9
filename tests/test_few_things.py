"""There are few menus and places, and one word for each idea."""

import re

import pytest

from tests.process import ROOT

TEMPLATES = ROOT / "templates"
# Each word that the pages use, and the patterns of those that they must not use for the same idea.
RETIRED = {
    "NPC": "extras|an extra NPC|opponents?|foes?",
    "person": "seats?|members?",
    "characters": "roster|party",
    "in the scene": "cast",
    "ask": "call(s|ed)? for|(an?|the|this|open|hidden|and) calls?",
    "ability or attribute": "ratings?",
    "remove": "lift(s|ed)?",
    "starting list": "templates?",
    "down": "beaten",
    "story": "feed|chronicle|book",
    "history": "log|logged|verif(y|ied)",
    "note": "handouts?|(?<!Obsidian )vault",
    "delete": "strikes?|striking|struck|erase[sd]?",
    "replaced": "superseded",
}
# Comments, what is typed or sent as it stands, and the blocks that fill attributes.
UNREAD = re.compile(r"\{#.*?#\}|<code.*?</code>|\{% block (follows|width|body) .*?endblock %\}", re.S)
JINJA = re.compile(r"\{\{.*?\}\}|\{%.*?%\}", re.S)
SPOKEN = re.compile(r'(?:aria-label|placeholder|title|alt|hx-confirm)="([^"]*)"')
# The API's reference gives its own names.
PAGES = [page for page in sorted(TEMPLATES.rglob("*.html")) if page != TEMPLATES / "site/api/docs.html"]


def words_shown(source):
    """A template's text, its labels, and those of its strings that are phrases and not names or classes."""
    source = UNREAD.sub(" ", source)
    strings = [each for code in JINJA.findall(source) for each in re.findall(r'"([^"]*)"', code)]
    phrases = [each for each in strings if re.match(r"\W*[A-Z][a-z]|\W*\w+( [\w’,.]+){3}", each)]
    markup = JINJA.sub(" ", source)
    text = re.sub(r'<[^>]*>|[\w-]+="[^"]*"', " ", markup)
    return " ".join(" | ".join([text, *SPOKEN.findall(markup), *phrases]).split())


def retired_in(source):
    shown = words_shown(source)
    return {
        found[0]: word
        for word, pattern in RETIRED.items()
        for found in re.finditer(rf"\b({pattern})\b", shown, re.IGNORECASE)
    }


def test_no_page_uses_a_retired_word():
    found = {str(page.relative_to(TEMPLATES)): retired_in(page.read_text(encoding="utf-8")) for page in PAGES}
    assert {page: words for page, words in found.items() if words} == {}


def test_retired_words_are_found_only_where_they_are_read():
    assert retired_in(
        '{# The log #}<p class="cast" title="A seat">{{ url("party") }} A roster {{ f("Strike it") }}</p>'
    ) == {"seat": "person", "roster": "characters", "Strike": "delete"}


def test_there_are_at_most_six_menus_with_no_name():
    # menu() shows ⋯ unless it is given a text, and tools() always does.
    nameless = re.compile(r">\s*⋯\s*<|call (?:\w+\.)?(?:tools\(|menu\([^,\n]*(?:\) %|, *(?:\w+=|\"⋯\")))")
    menus = [
        str(page.relative_to(TEMPLATES))
        for page in PAGES
        if page.name != "_forms.html"
        for _ in nameless.finditer(page.read_text(encoding="utf-8"))
    ]
    assert {"characters/_rows.html", "world/world.html"} <= set(menus)
    assert len(menus) <= 6, menus


@pytest.mark.parametrize("menu", ["more", "me"])
@pytest.mark.parametrize("who", ["gm", "player"])
def test_a_menu_of_the_top_bar_has_at_most_five_places(table, who, menu):
    page = getattr(table, who).get("table").text
    places = re.findall(r"<a ", re.search(rf'id="{menu}-menu".*?</div>', page, re.S)[0])
    assert 3 <= len(places) <= 5
