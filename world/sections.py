"""Opening a note's text at a place: the page that is drawn, its contents list, and the section to edit.

A place is given as `at`. That is what follows the `#` of a link, or else a heading's anchor, a `~` and the
number of the page to fall back on. Each function takes one reader's text, so it shows nothing of any other.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from common.markdown.outline import Heading, anchor_of, headings, span_of
from common.markdown.pages import ONE_PAGE, pages
from common.markdown.passages import definitions_for
from common.text import fold
from world.wording import bare_words

# A contents list names this many of the greatest headings, of the pages, and of the open page's headings.
LISTED = 30
MOST_LISTED = 5000
# It ends the `at` of a section whose words stand twice in its note.
TWIN = "~twin"
_NUMBERED = re.compile(rf"(?P<anchor>(?:at-[^~]*)?)~(?P<number>\d{{1,6}})(?:{TWIN})?")


class Place(NamedTuple):
    """Somewhere in a note to link to: a heading, or the top of a page that starts with none."""

    at: str
    anchor: str
    words: str
    level: int = 1
    # Whether the open page has it, under this anchor.
    is_here: bool = False


@dataclass(frozen=True)
class Opened:
    """One page of a reader's text. A short text has just one."""

    text: str
    # From 1.
    number: int = 1
    # The heading that was asked for, and the anchor that its link goes to.
    heading: Heading | None = None
    asked_as: str = ""

    @property
    def count(self) -> int:
        return len(pages(self.text))

    @property
    def is_whole(self) -> bool:
        return self.count == 1

    @property
    def start(self) -> int:
        return pages(self.text)[self.number - 1].start

    @property
    def end(self) -> int:
        return pages(self.text)[self.number - 1].end

    @property
    def is_cut(self) -> bool:
        """Whether it has only part of a block, such as a table that is too long to roll."""
        return pages(self.text)[self.number - 1].is_cut

    @property
    def source(self) -> str:
        """The page's own piece of the text."""
        return self.text[self.start : self.end]

    @property
    def lead(self) -> str:
        """What is drawn before the source. Its first line is blank, so that no rule starts front matter."""
        if self.number == 1:
            return ""
        return f"\n{definitions_for(self.source, self.text)}{pages(self.text)[self.number - 1].lead}"

    @property
    def markdown(self) -> str:
        """The source, with all that it needs from other pages."""
        if self.number == 1 and not self.is_whole:
            return f"{self.source}\n\n{definitions_for(self.source, self.text)}"
        return self.lead + self.source

    @property
    def at(self) -> str:
        """What opens this page again, even once its text has changed."""
        return self.place_of(self.heading).at if self.heading else self.top.at

    @property
    def top(self) -> Place:
        return self._top_of(self.number)

    @property
    def previous(self) -> Place | None:
        return self._top_of(self.number - 1) if self.number > 1 else None

    @property
    def next(self) -> Place | None:
        return self._top_of(self.number + 1) if self.number < self.count else None

    @property
    def headings(self) -> list[Heading]:
        """The headings on this page."""
        return self._headings_on(self.number)

    def anchors(self) -> dict[str, list[str]]:
        """For each heading's anchor as this page alone would number it, its anchors in the whole note."""
        here: Counter[str] = Counter()
        found = {}
        for heading in self.headings:
            name = heading.anchor.partition("--")[0]
            here[name] += 1
            ids = [] if self._gives_up_anchor(heading) else [heading.anchor]
            if heading == self.heading and self.asked_as not in ids:
                ids.append(self.asked_as)
            found[name if here[name] == 1 else f"{name}--{here[name]}"] = ids
        return found

    def _gives_up_anchor(self, heading: Heading) -> bool:
        """Whether a link such as `Cellar#Loot` has come for a later heading of the same words."""
        return heading.anchor == self.asked_as and heading != self.heading

    def contents(self, *, in_full: bool = False) -> list[Place]:
        """The contents list. Of very many headings, it has the greatest, the pages' first and this page's."""
        every = headings(self.text)
        if not every:
            numbers = _spread(range(1, self.count + 1), MOST_LISTED if in_full else 2 * LISTED)
            return [] if self.is_whole else [self._top_of(number) for number in numbers]
        if in_full or len(every) <= 2 * LISTED:
            listed = {every[place] for place in _spread(range(len(every)), MOST_LISTED)}
        else:
            listed = self._chosen_headings(every)
        places = [self.place_of(heading) for heading in sorted(listed, key=lambda heading: heading.start)]
        return places if self._headings_on(1) else [self._top_of(1), *places]

    def has_more_than(self, contents: list[Place]) -> bool:
        """Whether this contents list leaves some out."""
        return len(contents) < (len(headings(self.text)) or self.count)

    def _chosen_headings(self, every: list[Heading]) -> set[Heading]:
        levels = Counter(heading.level for heading in every)
        deepest = max(
            level for level in range(7) if sum(levels[each] for each in range(level + 1)) <= 2 * LISTED
        )
        listed = {heading for heading in every if heading.level <= deepest}
        if len(listed) < min(self.count, LISTED) / 2:
            for number in _spread(range(1, self.count + 1), LISTED):
                listed.update(self._headings_on(number)[:1])
        here = self.headings
        return listed | {here[place] for place in _spread(range(len(here)), LISTED)}

    def place_of(self, heading: Heading) -> Place:
        number = _number_at(self.text, heading.start)
        is_here = number == self.number and not self._gives_up_anchor(heading)
        return Place(f"{heading.anchor}~{number}", heading.anchor, heading.words, heading.level, is_here)

    def _headings_on(self, number: int) -> list[Heading]:
        every = headings(self.text)
        start, end, *_ = pages(self.text)[number - 1]
        first, last = (bisect_left(every, place, key=lambda each: each.start) for place in (start, end))
        return every[first:last]

    def _top_of(self, number: int) -> Place:
        first = self._headings_on(number)[:1]
        if first and first[0].start == pages(self.text)[number - 1].start:
            return self.place_of(first[0])
        words = f"Page {number}" if number > 1 else "The start"
        return Place(f"~{number}", "", words, is_here=number == self.number)


def _spread(numbers: Sequence[int], most: int) -> Sequence[int]:
    """At most so many of these numbers, evenly spaced."""
    return numbers[:: -(-len(numbers) // most) or 1]


def _number_at(text: str, place: int) -> int:
    """The number of the page that holds this place."""
    return bisect_right(pages(text), place, key=lambda page: page.start)


def at_of(text: str, place: int) -> str:
    """The `at` of the heading over a character, or else of its page, which for the first is empty."""
    page = Opened(text, _number_at(text, place))
    above = [heading for heading in page.headings if heading.start <= place]
    if above:
        return page.place_of(above[-1]).at
    return f"~{page.number}" if page.number > 1 else ""


def opened(text: str, at: str = "") -> Opened:
    """Open a reader's text at a place, or at its start if it has no such place."""
    if numbered := _NUMBERED.fullmatch(at):
        if heading := next((each for each in headings(text) if each.anchor == numbered["anchor"]), None):
            return Opened(text, _number_at(text, heading.start), heading, heading.anchor)
        return Opened(text, min(max(int(numbered["number"]), 1), len(pages(text))))
    if not (at.strip("# ") and (span := span_of(text, at))):
        return Opened(text)
    heading = next((each for each in headings(text) if each.start == span[0]), None)
    # A block is named at its end.
    return Opened(text, _number_at(text, span[0] if heading else span[1] - 1), heading, anchor_of(at))


def opened_at_word(text: str, word: str) -> Opened:
    """Open a reader's text at the first page that shows a word, whatever its letter case or accents."""
    word = fold(word)
    sources = list(enumerate((text[page.start : page.end] for page in pages(text)), 1))
    # Markup seldom stands inside a word, and looking past it is slow.
    likely = (each for each in sources if word in fold(each[1]))
    for candidates in (likely, sources):
        for number, source in candidates:
            if word in fold(bare_words(source)):
                return Opened(text, number)
    return Opened(text)


class Section(NamedTuple):
    """A piece of a reader's text that can be edited alone. It has no margins."""

    at: str
    source: str
    words: str
    start: int
    # Whether it is a heading's, and not just a page.
    has_heading: bool = False


def section_at(text: str, at: str) -> Section:
    """The section of the heading at this place, or else the page there. A long one ends with its page."""
    page = opened(text, at)
    if heading := page.heading:
        place = page.place_of(heading)
        start = heading.start
        end = heading.end if heading.end - start <= ONE_PAGE else page.end
    else:
        place = Place(f"~{page.number}", "", page.top.words)
        start = page.start
        end = page.end
    source = text[start:end].strip()
    start = text.index(source, start)
    twin = TWIN if source and text.count(source) > 1 else ""
    return Section(place.at + twin, source, place.words, start, heading is not None)
