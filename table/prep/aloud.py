"""What a quote says when it is read aloud."""

import re
from typing import Any

from bs4 import Tag
from markdownify import ATX, MarkdownConverter

from campaigns.access import anyone_in
from campaigns.models import Seat
from common.errors import Missing
from common.markdown.drawn import has_class, is_secret, open_words
from table.prep.cues import Cue, Kind, is_passed_over
from table.prep.places import Place
from world.links import kind_of

# Other programs' commands and blanks, which a note draws as they were typed.
_UNKNOWN = re.compile(r" ?(?:!?\[\[.*?\]\]|\{\{.*?\}\}|<%.*?%>|\[[\w ]+::.*?\]|\[\^\S+?\]|\[![^\]]*\][+-]?)")
_ROLL = re.compile(r"\[\[/r(?:oll)? ([^\[\]#|]*?) *(?:[#|][^\[\]]*)?\]\]")
_QUERY = re.compile(r"\$?=|[\w+-]+:")
_OWN_PAGE = re.compile(r"/(\w+/\w+/)(?:[?#].*)?$")


class _Narrator(MarkdownConverter):
    """Writes a drawn quote as a post's Markdown."""

    def __init__(self, seat: Seat) -> None:
        super().__init__(heading_style=ATX, escape_misc=True, autolinks=False)
        self.onlooker = anyone_in(seat.campaign)

    def escape(self, text: str, parent_tags: set[str]) -> str:
        """Escape text, less any command in it. A roll leaves only its rating and terms."""
        said = _UNKNOWN.sub("", _ROLL.sub(r"\1", text))
        return str(super().escape(said, parent_tags))  # type: ignore[misc]

    def convert_br(self, el: Any, text: str, parent_tags: set[str]) -> str:
        """Write nothing, since the line break that follows it is one in a post too."""
        return ""

    def convert_blockquote(self, el: Any, text: str, parent_tags: set[str]) -> str:
        """Write a quote as its paragraphs."""
        return f"\n\n{text.strip()}\n\n"

    def convert_img(self, el: Any, text: str, parent_tags: set[str]) -> str:
        return f"![](picture:{el['src'].rpartition('/')[2]})"

    def convert_a(self, el: Any, text: str, parent_tags: set[str]) -> str:
        """Write a link. One within the campaign is only its words, unless the table can follow it."""
        if el["href"].startswith(("http:", "https:")):
            return f"[{text}](<{el['href']}>)"
        words = el.get_text()
        title = self._title_at(el["href"])
        if not title or re.search(r"[\[\]|#]", title + words):
            return text
        return f"[[{title}]]" if words == title else f"[[{title}|{words}]]"

    def _title_at(self, address: str) -> str:
        """The title of the thing whose page this is, if the whole table may know it."""
        found = _OWN_PAGE.search(address)
        try:
            thing = Place(found[1] if found else "").thing_for(self.onlooker)
        except Missing:
            return ""
        return str(getattr(thing, kind_of(thing).title))


def _is_unsaid(tag: Tag) -> bool:
    """Whether an element of a quote is for the GM alone."""
    if tag.name == "code":
        return bool(_QUERY.match(tag.get_text()))
    return is_secret(tag) or is_passed_over(tag) or has_class(tag, "embed")


def said_by(cue: Cue, others: list[Cue], seat: Seat) -> str:
    """A quote's Markdown for the table. It takes the quote's tree apart.

    Secrets, embeds, opponents and clocks are left out, and so is a callout's title unless that is all it has.
    """
    quote = cue.nodes[0]
    assert isinstance(quote, Tag)
    for other in others:
        for node in other.nodes if other.kind in (Kind.OPPONENTS, Kind.CLOCK) else ():
            node.extract()
    for tag in quote.find_all(_is_unsaid):
        tag.extract()
    titles = quote.select(".callout-title")
    for title in titles if open_words([quote]) != open_words(titles) else ():
        title.extract()
    lines = _Narrator(seat).convert_soup(quote).strip().split("\n")
    return "\n".join(re.sub(r"(?<=\S) +(?= |[.,;:!?](?!\[)|$)", "", line) for line in lines)
