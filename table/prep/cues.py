"""Cues: the lines of a drawn note that a GM can act on.

They are found in the HTML, so they are just what the GM sees, in embedded notes too and never in code.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from hashlib import sha256
from itertools import groupby

from bs4.element import PageElement, Tag

from common.errors import Refused
from common.markdown.drawn import has_class, is_secret, is_written, open_words
from common.markdown.outline import Heading
from common.text import name_key
from scenes.services.extras import Extras
from table.prep.lines import Known, NewClock, check_for_dash, read_clock, read_opponents

_BLOCKS = {"br", "p", "ul", "ol", "blockquote", "details", "div", "table", "pre"}
_HEADINGS = {"h3", "h4", "h5", "h6"}
# As in `3.`, `2b)`, `IV:`, `Room 12 -`, `A1` and `2.3`, but not `10 Dock Street`.
_NUMBER = re.compile(
    r"(?:(?i:scene|room|area|part|chapter|act|encounter|location) )?"
    r"(?:(?:[A-Z]?\d+(?:\.\d+)*[a-zA-Z]?|[IVX]+|[A-Z])(?:[.:)]| [-–—])|[A-Z]\d+[a-z]?|\d+(?:\.\d+)+) +(?=\S)"
)


class Kind(StrEnum):
    SCENE = auto()
    QUOTE = auto()
    OPPONENTS = auto()
    CLOCK = auto()
    PICTURE = auto()


@dataclass
class Cue:
    kind: Kind
    # The anchor of the heading above it, or its own. Empty above the first.
    under: str
    # A hash of what it says, which differs between two that say the same under one heading.
    line: str
    # What its marks are kept under: the same, but of the name alone for opponents and a clock, so that
    # changing their numbers does not make them new.
    mark: str
    # For a picture, its key.
    words: str
    nodes: Sequence[PageElement]
    secret: bool = False
    opponents: Extras | None = None
    clock: NewClock | None = None

    @property
    def is_banner(self) -> bool:
        """Whether this is a picture whose caption says that it is the scene's banner."""
        image = self.nodes[0].img if self.kind is Kind.PICTURE and isinstance(self.nodes[0], Tag) else None
        return bool(image and str(image.get("alt")).strip().lower() in ("banner", "the banner"))


def without_number(heading: str) -> str:
    """A heading as a scene's title. Its number would tell players how much they had missed."""
    return heading[found.end() :] if (found := _NUMBER.match(heading)) else heading


def is_passed_over(tag: Tag) -> bool:
    """Whether nothing in this element is prep: it is code, front matter, a footnote or a control."""
    return tag.get("data-callout") == "properties" or tag.name in ("pre", "code") or not is_written(tag)


@dataclass
class Finder:
    """Finds the cues in a drawn text, and the lines that are nearly cues."""

    known: Known
    # Those of the text's headings that were drawn, and the anchor of the one that the drawing starts under.
    headings: list[Heading] = field(default_factory=list)
    under: str = ""
    cues: list[Cue] = field(default_factory=list)
    # Each line, and what is wrong with it.
    near_misses: list[tuple[str, str]] = field(default_factory=list)
    _earlier: Counter[object] = field(default_factory=Counter)

    def add(
        self,
        kind: Kind,
        words: str,
        nodes: Sequence[PageElement] = (),
        *,
        secret: bool = False,
        name: str = "",
    ) -> Cue:
        """Note a cue, under the last heading. `name` is that of the opponents or the clock that it makes."""
        line = self._hash(kind.value, words, secret)
        mark = self._hash(kind.value, name_key(name)) if name else line
        self.cues.append(Cue(kind, self.under, line, mark, words, nodes, secret))
        return self.cues[-1]

    def _hash(self, *said: object) -> str:
        """Hash what is said, with how often it has been said under this heading."""
        self._earlier[self.under, said] += 1
        return sha256(repr((*said, self._earlier[self.under, said])).encode()).hexdigest()[:16]

    def read(self, parent: Tag, *, secret: bool = False, quoted: bool = False) -> None:
        """Find the cues inside an element."""
        if parent.name in ("p", "li") and not has_class(parent, "callout-title"):
            for nodes in _lines_in(parent):
                self._read_line(nodes, secret)
        for tag in parent.contents:
            if not isinstance(tag, Tag) or is_passed_over(tag):
                continue
            in_secret = secret or is_secret(tag)
            is_quote = tag.name in ("blockquote", "details")
            if tag.name in _HEADINGS:
                self._read_heading(tag)
            elif tag.has_attr("data-zoom") and tag.img:
                self.add(Kind.PICTURE, str(tag.img["src"]).rpartition("/")[2], [tag], secret=secret)
            first_inside = len(self.cues)
            self.read(tag, secret=in_secret, quoted=quoted or is_quote)
            if is_quote and not (in_secret or quoted):
                self._read_quote(tag, self.cues[first_inside:])

    def _read_heading(self, tag: Tag) -> None:
        """Note a heading that is one of the text's own. A part that is drawn alone numbers repeats anew."""
        anchor = tag.find(class_="anchor")
        stem = str(anchor["id"]).partition("--")[0] if anchor else None
        for place, heading in enumerate(self.headings):
            if heading.anchor.partition("--")[0] == stem:
                self.headings = self.headings[place + 1 :]
                self.under = heading.anchor
                self.add(Kind.SCENE, without_number(heading.words), [tag])
                return

    def _read_line(self, nodes: list[PageElement], secret: bool) -> None:
        """Note a line that describes opponents or a clock."""
        words = open_words(nodes)
        if not words and len(secrets := [node for node in nodes if is_secret(node)]) == 1:
            assert isinstance(secrets[0], Tag)
            words = open_words(secrets[0].contents)
            secret = True
        try:
            if clock := read_clock(words):
                self.add(Kind.CLOCK, words, nodes, secret=secret, name=clock.name).clock = clock
            elif opponents := read_opponents(words, self.known, hidden=secret):
                name = opponents.sheet.name
                self.add(Kind.OPPONENTS, words, nodes, secret=secret, name=name).opponents = opponents
            else:
                check_for_dash(words, self.known)
        except Refused as refusal:
            self.near_misses.append((words, refusal.message))

    def _read_quote(self, quote: Tag, inside: list[Cue]) -> None:
        """Note a quote, if it has more to say than the opponents and clocks in it."""
        words = open_words(node for node in quote.contents if not has_class(node, "embed"))
        rest = words.removeprefix(open_words(quote.select(":scope > .callout-title"))) or words
        for cue in inside:
            rest = rest.replace(cue.words, "")
        if rest.strip():
            self.add(Kind.QUOTE, words, [quote])


def _lines_in(block: Tag) -> Iterator[list[PageElement]]:
    """Yield the nodes of each line of a paragraph or a list's item, unless it is a thread or code."""
    for is_break, run in groupby(block.contents, lambda node: getattr(node, "name", "") in _BLOCKS):
        nodes = list(run)
        tags = [node for node in nodes if isinstance(node, Tag)]
        if not is_break and not any(tag.name in ("code", "input", "label") for tag in tags):
            yield nodes


def taken_by(scene: Heading, headings: list[Heading], cues: list[Cue]) -> list[Cue]:
    """The cues in a heading's section, less any lesser section that has a number or a quote of its own."""
    quoting = {cue.under for cue in cues if cue.kind is Kind.QUOTE}
    anchors = {scene.anchor}
    reached = scene.start
    for lesser in headings:
        if reached <= lesser.start < scene.end and lesser.level > scene.level:
            if lesser.anchor in quoting or _NUMBER.match(lesser.words):
                reached = lesser.end
            else:
                anchors.add(lesser.anchor)
    return [cue for cue in cues if cue.under in anchors]


def parts_of_scenes(headings: list[Heading], cues: list[Cue]) -> set[str]:
    """The anchors of the lesser headings, such as Opponents, whose cues go to a scene above them."""
    quoting = {cue.under for cue in cues if cue.kind is Kind.QUOTE}
    drawn = {cue.under for cue in cues}
    return {
        cue.under
        for scene in headings
        # The first may be the whole adventure's title.
        if scene.anchor in drawn
        and (_NUMBER.match(scene.words) or (scene.anchor in quoting and scene != headings[0]))
        for cue in taken_by(scene, headings, cues)
        if cue.under != scene.anchor
    }


def make_a_scene(cues: list[Cue]) -> bool:
    """Whether these cues are what a scene is made of."""
    return any(cue.kind in (Kind.QUOTE, Kind.OPPONENTS, Kind.PICTURE) for cue in cues)
