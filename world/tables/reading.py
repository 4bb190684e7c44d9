"""Finding the tables in the HTML of a note, or of any part of one.

The HTML is one reader's, so a secret that they may not see is not there, and a hidden link is plain text.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from world.tables.elements import Element, tree_of
from world.tables.lines import Table
from world.tables.shapes import Surroundings, table_from

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_LISTS = ("ol", "ul")
_MAY_HOLD_ONE = re.compile("<(?:ol|ul|table)")
_LONGEST_CLUE = 30


class Drawn(NamedTuple):
    """A table, and where it stands."""

    table: Table
    element: Element
    heading: str
    # The id of its block's anchor.
    block: str
    # The key of the embedded note that holds it.
    embedded: str
    # Whether it is in a secret of its own note, and whether in any secret or hidden note on the page.
    secret: bool
    veiled: bool

    @property
    def name(self) -> str:
        """Its heading, or else the name of its column of results if that says anything."""
        return self.heading or ("" if self.table.column.lower() == "result" else self.table.column)

    @property
    def words(self) -> list[str]:
        """Its words without signs, which are the same in whatever part of its note it is drawn."""
        return re.findall(r"\w+", self.element.text)

    @property
    def clues(self) -> list[str]:
        """A few runs of its words, by which to find it in a long note's text without drawing that."""
        runs = sorted(
            {run.strip()[:_LONGEST_CLUE] for run in _runs(self.element)}, key=lambda r: (-len(r), r)
        )
        return [clue for clue in (self.heading[-_LONGEST_CLUE:], *runs[:3]) if clue]


def _runs(element: Element) -> Iterator[str]:
    """Yield each line of text between an element's tags."""
    for each in element.spoken():
        yield from each.split("\n") if isinstance(each, str) else _runs(each)


@dataclass
class _Place:
    """Where the search has got to."""

    heading: str = ""
    embedded: str = ""
    secret: bool = False
    veiled: bool = False
    # A list within a line is a part of that line.
    in_a_line: bool = False


def tables_in(html: str) -> list[Drawn]:
    """The lists and tables that could be rolled, with those that a page does not offer to."""
    return list(_tables(tree_of(html), _Place())) if _MAY_HOLD_ONE.search(html) else []


def _tables(parent: Element, place: _Place) -> Iterator[Drawn]:
    """Yield the tables under an element. A heading in a secret or an embed names nothing outside it."""
    above = Element("")
    block = ""
    for element in parent.inside:
        if isinstance(element, str) or "reveal" in (classes := element.classes):
            continue
        if "anchor" in classes:
            block = element.block
            continue
        if element.tag in _HEADINGS:
            place.heading = element.words
        elif "embed" in classes:
            veiled = place.veiled or "secret" in classes
            yield from _tables(element, _Place(embedded=element.attribute("data-note"), veiled=veiled))
        elif "secret" in classes:
            yield from _tables(element, replace(place, secret=True, veiled=True))
        elif drawn := _drawn(element, place, above, block):
            yield drawn
            yield from _tables(element, replace(place, in_a_line=bool(drawn.table.offer)))
        elif element.tag != "p":
            yield from _tables(element, place)
        above = element
        block = ""


def _drawn(element: Element, place: _Place, above: Element, block: str) -> Drawn | None:
    """Read an element as a table, given the element and any block's anchor before it."""
    if element.tag != "table" and (element.tag not in _LISTS or place.in_a_line):
        return None
    block = block or _block_of_last_item(element)
    line_above = above.text.strip().rpartition("\n")[2] if above.tag in ("p", "summary") else ""
    table = table_from(element, Surroundings(place.heading, line_above, bool(block)))
    return table and Drawn(table, element, place.heading, block, place.embedded, place.secret, place.veiled)


def _block_of_last_item(element: Element) -> str:
    """An id that is written straight under a list is drawn in its last item."""
    holders = [each for item in element.children("li")[-1:] for each in (item, *item.children("p"))]
    return next((span.block for holder in holders for span in holder.children("span") if span.block), "")
