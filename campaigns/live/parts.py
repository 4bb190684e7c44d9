"""Parts: the fragments of a live page, each with one function that draws it for a reader.

A name is a word and any keys, joined by colons. Three things are named so:

- what an entry changes, as in `tracker:CHARACTER:ROW`, besides the `log`, which every entry changes;
- what a part follows, as in `sheet:*`, where each star hands one of the change's keys to the part;
- what a page shows, as in `card` for every character's card or `sheet:CHARACTER` for one sheet.
"""

import re
import threading
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, NamedTuple, TypeVar

from django.http import HttpRequest, QueryDict
from django.template.loader import render_to_string
from markupsafe import Markup

from campaigns.access import anyone_in
from campaigns.log.format import TABLE
from campaigns.models import Campaign, Entry, Seat
from common.errors import Refused
from common.http import public_url

# Every part follows this change.
EVERYTHING = "campaign"

_SHOWN = re.compile(r"[a-z_]+(:\w{1,24}){0,3}", re.ASCII)
_MOST_SHOWN = 32
_LONGEST = 2000

Keys = tuple[str, ...]
T = TypeVar("T")


class Once:
    """Makes each thing the first time that it is asked for, by whichever thread."""

    def __init__(self) -> None:
        self._made: dict[Hashable, Any] = {}
        self._making: dict[Hashable, threading.Lock] = {}

    def __call__(self, what: Hashable, make: Callable[[], T]) -> T:
        with self._making.setdefault(what, threading.Lock()):
            if what not in self._made:
                self._made[what] = make()
            made: T = self._made[what]
            return made


class Reader(NamedTuple):
    """Whom a part is drawn for: a seat, with the choices made on its page and the address it came by."""

    seat: Seat
    query: QueryDict
    origin: str
    # Shared by all who are drawn for at this moment, so it is for reads that do not depend on the seat.
    once: Once

    @classmethod
    def of(cls, request: HttpRequest, seat: Seat) -> "Reader":
        """Make the reader for a seat's request."""
        return cls(seat, request.GET, public_url(request, "/").removesuffix("/"), Once())


# Given a reader and the part's keys. It raises Refused if the reader may not see the part.
Draw = Callable[..., str]
# Given a campaign's id and the part's keys: the seats that read it differently from others of their role.
Personal = Callable[..., Collection[int | None]]


@dataclass(frozen=True)
class Part:
    """A declared part: the function that draws it, and the changes that it follows."""

    draw: Draw
    follows: tuple[str, ...]
    # How many keys `draw` can be given.
    key_counts: range
    personal_to: Personal | None

    def keys_to_draw(self, shown: Keys, change: str) -> Iterator[Keys]:
        """Yield the keys of each part of this kind that a page showing `shown` must redraw."""
        topic, *changed = change.split(":")
        for followed in (EVERYTHING, *self.follows):
            if followed.partition(":")[0] == topic:
                handed = tuple(changed[: followed.count(":")])
                agree = all(ours == theirs for ours, theirs in zip(shown, handed, strict=False))
                if agree and len(keys := max(shown, handed, key=len)) in self.key_counts:
                    yield keys


PARTS: dict[str, Part] = {}


def part(
    name: str, *follows: str, keys: int = 0, optional_keys: int = 0, personal_to: Personal | None = None
) -> Callable[[Draw], Draw]:
    """Declare a part, in a room's `parts.py`. Its top elements have ids, by which the page replaces them.

    Its function takes a reader, then as many `keys` as are declared, then any `optional_keys`.
    """

    def declare(draw: Draw) -> Draw:
        PARTS[name] = Part(draw, follows, range(keys, keys + optional_keys + 1), personal_to)
        return draw

    return declare


def changes_in(entries: Iterable[Entry]) -> list[str]:
    """List the names of what these entries change."""
    changes: list[str] = []
    for entry in entries:
        changes += ["log", *entry.facts.changes()]
        if entry.audience == TABLE:
            changes += entry.facts.changes_if_open()
        if entry.turns_session:
            changes.append("sessions")
    return changes


def content(template: str, context: dict[str, Any]) -> str:
    """A page's content without its frame, for a page that is small enough to be one part."""
    return render_to_string(template, {**context, "layout": "_content.html"})


class Page(NamedTuple):
    """What an open page has said that it shows: the names of parts, then a question mark and its choices."""

    follows: str
    origin: str

    @classmethod
    def of(cls, request: HttpRequest, follows: str) -> "Page":
        """Make a page from what a request says it follows, refusing parts that are unknown."""
        page = cls(follows, public_url(request, "/").removesuffix("/"))
        known = all(_SHOWN.fullmatch(name) and name.partition(":")[0] in PARTS for name in page.shown)
        if not known or len(page.shown) > _MOST_SHOWN or len(follows) > _LONGEST:
            raise Refused("This page is out of date. Reload it.")
        return page

    @property
    def shown(self) -> list[str]:
        """The parts that the page shows, each as its name and keys joined by colons."""
        return self.follows.partition("?")[0].split()

    @property
    def choices(self) -> str:
        """The query string that the page's parts are drawn with."""
        return self.follows.partition("?")[2]

    def due(self, changes: Iterable[str]) -> list[tuple[str, Keys]]:
        """The parts that these changes leave out of date."""
        return list(dict.fromkeys(due for change in dict.fromkeys(changes) for due in _due(self, change)))


@lru_cache(maxsize=1024)  # Every open page asks after every entry, which would add 3% to a roll.
def _due(page: Page, change: str) -> list[tuple[str, Keys]]:
    """The name and keys of each part of the page that this change makes it redraw."""
    shown = [name.split(":") for name in page.shown]
    return [(name, found) for name, *keys in shown for found in PARTS[name].keys_to_draw(tuple(keys), change)]


class Drawings:
    """The parts of one campaign at one moment, each drawn once for all who read it alike."""

    def __init__(self) -> None:
        self._once = Once()

    def markup(self, seat: Seat, page: Page, due: Iterable[tuple[str, Keys]]) -> str:
        """Draw the parts that are due, stamped with the log's seq so that a page knows the newer of two."""
        drawn = []
        for name, keys in due:
            if (found := self._drawing(seat, page, name, keys)) is not None:
                drawn.append(Markup(found))
            elif ":".join([name, *keys]) in page.shown:
                drawn.append(Markup("<p data-gone></p>"))
        envelope = Markup('<template data-parts="{}" data-drawn-at="{}">{}</template>')
        return envelope.format(page.follows, seat.campaign.seq, Markup().join(drawn))

    def _drawing(self, seat: Seat, page: Page, name: str, keys: Keys) -> str | None:
        """Draw one part for a seat, or reuse its drawing. Return None if the seat may not see it."""
        personal_to = PARTS[name].personal_to
        if personal_to and seat.pk not in self._once(
            (name, keys), partial(personal_to, seat.campaign_id, *keys)
        ):
            # Not for this seat, or a secret that it was given a moment ago would reach the others.
            seat = anyone_in(seat.campaign, role=seat.role)
        view = (name, keys, seat.pk, seat.role, page.choices, page.origin)
        return self._once(
            view, lambda: _draw(Reader(seat, QueryDict(page.choices), page.origin, self._once), name, keys)
        )


def drawings_for(campaign: Campaign) -> Drawings:
    """Return the drawings that a change's reply and its streams share, until the campaign changes again."""
    unlogged = sum(sum(counts.values()) for counts in campaign.unlogged.values())
    return drawings_at(campaign.pk, campaign.head, unlogged)


@lru_cache(maxsize=16)  # Drawing the sender's parts twice would add a fifth to a sheet's edit.
def drawings_at(campaign_id: int, head: str, unlogged: int) -> Drawings:
    return Drawings()


def _draw(reader: Reader, name: str, keys: Keys) -> str | None:
    """Draw a part for the reader, or return None if the reader is refused it."""
    try:
        return PARTS[name].draw(reader, *keys)
    except Refused:
        return None
