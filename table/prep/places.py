"""What the prep pane has open."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from campaigns.log.format import KEY
from campaigns.models import Seat
from characters.access import character_for
from characters.models import Character
from common.errors import Missing
from scenes.models import Scene
from scenes.stage import scene_for
from table.prep.models import Bookmark
from world.models import Note
from world.services import note_for

# The address at which a GM chooses what to open.
CHOOSING = "notes/"
_ADDRESS = re.compile(rf"(?P<room>notes|scenes|characters)/(?P<key>{KEY})/")
_LONGEST_PART = 120

# What can hold lines of prep.
Source = Note | Scene


class Place(NamedTuple):
    # That of a thing's own page, from the campaign's, as in `notes/KEY/`. Empty if nothing is open.
    address: str = ""
    # A heading's anchor, or any other `at` of `world.sections`.
    part: str = ""

    @classmethod
    def read(cls, sent: Mapping[str, object]) -> "Place":
        """Read a place from a request's `open` and `part`. What is no place is taken for none."""
        address = str(sent.get("open", ""))
        part = str(sent.get("part", ""))[:_LONGEST_PART]
        if address != CHOOSING and not _ADDRESS.fullmatch(address):
            return cls()
        return cls(address, part if part.isprintable() else "")

    @property
    def choices(self) -> dict[str, str]:
        """The place as a page's choices."""
        return {"open": self.address, "part": self.part} if self.address else {}

    def thing_for(self, seat: Seat) -> Source | Character:
        """What is open here. Raises `Missing` unless the seat can see it."""
        if not (found := _ADDRESS.fullmatch(self.address)):
            raise Missing("There is no such note.")
        if found["room"] == "characters":
            return character_for(seat, found["key"])
        return note_for(seat, found["key"]) if found["room"] == "notes" else scene_for(seat, found["key"])

    def source_for(self, seat: Seat) -> Source:
        """The note or scene that is open here. Raises `Missing` if there is none that the seat can see."""
        thing = self.thing_for(seat)
        if isinstance(thing, Character):
            raise Missing("There is no such note.")
        return thing


def text_of(source: Source, seat: Seat) -> str:
    """The Markdown to draw for this seat."""
    return source.text_for(seat) if isinstance(source, Note) else source.words


def remembered(seat: Seat) -> Place:
    """Where a GM last was."""
    kept = Bookmark.objects.filter(seat=seat).values_list("address", "part").first() if seat.is_gm else None
    return Place(*kept or ())


def remember(seat: Seat, place: Place) -> None:
    """Keep a GM's place, for their next visit on any device."""
    Bookmark.objects.update_or_create(seat=seat, defaults=place._asdict())
