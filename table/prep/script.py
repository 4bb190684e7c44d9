"""A note or a scene as a script: its headings, and any part of it drawn with its cues found."""

import re
from difflib import get_close_matches
from functools import cached_property

from bs4 import Tag
from markupsafe import Markup

from campaigns.models import Seat
from common.markdown.drawn import tree_of
from common.markdown.outline import Heading, headings
from common.markdown.passages import definitions_for
from table.prep.cues import Cue, Finder, Kind, without_number
from table.prep.lines import Known
from table.prep.places import Source, text_of
from world.models import Note
from world.prose import page_prose, prose
from world.sections import Opened, opened
from world.tables.jinja import with_rolls
from world.threads.ticking import with_threads

Span = tuple[int, int]


class Script:
    """One note or scene, as one seat reads it."""

    def __init__(self, seat: Seat, source: Source) -> None:
        self.seat = seat
        self.source = source
        self.text = text_of(source, seat)
        self.known = Known(seat)
        # The title stands for a heading over all the others.
        self.top = Heading(0, source.title, "", 0, len(self.text))

    @cached_property
    def headings(self) -> list[Heading]:
        return headings(self.text)

    @cached_property
    def _by_anchor(self) -> dict[str, Heading]:
        return {each.anchor: each for each in (self.top, *self.headings)}

    def heading_at(self, anchor: str) -> Heading | None:
        """The heading with this anchor, or the title for none."""
        return self._by_anchor.get(anchor)

    def own_part(self, heading: Heading) -> Span:
        """Where a heading's section lies, up to the next heading of any level."""
        later = (each.start for each in self.headings if each.start >= heading.start and each != heading)
        return heading.start, next(later, len(self.text))

    def heir_of(self, anchor: str, cue: Cue) -> str:
        """The anchor of the heading that a line like this cue now stands under, if it stood under `anchor`.

        If that heading has been reworded, it is the one most like it among those that have such a line.
        """
        if self.heading_at(anchor):
            return anchor
        words = re.findall(r"\w+", cue.words)
        every = (self.top, *self.headings)
        ends = (*(each.start for each in self.headings), len(self.text))
        holders = [
            each.anchor
            for each, end in zip(every, ends, strict=True)
            if each.anchor == cue.under or all(self.text.find(word, each.start, end) >= 0 for word in words)
        ]
        return get_close_matches(anchor, holders, n=1, cutoff=0)[0]

    def page_at(self, part: str) -> Opened:
        """The page that holds a place's part, with every heading under its own anchor."""
        page = opened(self.text, f"{part}~1" if self.heading_at(part) else part)
        return opened(self.text, page.at) if page.heading else page

    def html(self, page: Opened) -> Markup:
        """Draw a page, with the controls that it has in the World."""
        note = self.source
        if not isinstance(note, Note):
            return prose(self.text, self.seat, note, anchors=True)
        html = page_prose(page, self.seat, note, reveals=True)
        html = html if page.is_cut else with_rolls(html, note, self.seat, pane="prep-")
        return with_threads(html, note, self.seat, page)

    def cues_in(self, span: Span) -> tuple[list[Cue], list[Cue]]:
        """A part's cues as the GM sees them, and again in only the words that the table may hear."""
        part = self.text[slice(*span)]
        markdown = f"{part}\n\n{definitions_for(part, self.text)}"
        drawn = (
            prose(markdown, self.seat, self.source, aloud=aloud, anchors=True) for aloud in (False, True)
        )
        seen, heard = (self.find_cues(tree_of(html), span) for html in drawn)
        return seen, heard

    def find_cues(self, tree: Tag, span: Span) -> list[Cue]:
        """Find the cues in a part that has been drawn."""
        start, end = span
        above = [each.anchor for each in self.headings if each.start < start]
        finder = Finder(self.known, [each for each in self.headings if start <= each.start < end])
        if isinstance(self.source, Note):
            finder.add(Kind.SCENE, without_number(self.source.title))
        finder.under = above[-1] if above else ""
        finder.read(tree)
        return finder.cues
