"""A picture's pins as one reader may see them, and a picture in a note with its pins and covers."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from markupsafe import Markup

from campaigns.models import Seat
from campaigns.pictures.models import Picture
from campaigns.pictures.pins import Pin
from common.macros import macros
from world.links import KINDS, Thing, things


class Pinned(NamedTuple):
    pin: Pin
    thing: Thing


def pinnable() -> list[str]:
    """The names of the kinds of thing that a pin can link to."""
    return [name for name, kind in KINDS.items() if kind.like_a_note]


def pinned(pins: Iterable[Pin], seat: Seat) -> list[Pinned]:
    """Those of these pins whose targets this seat may read, each with its target."""
    pins = list(pins)
    found: dict[tuple[str, str], Thing] = {}
    for name in pinnable():
        if keys := [pin.key for pin in pins if pin.kind == name]:
            rows = KINDS[name].visible(seat).filter(key__in=keys)
            found |= {(name, thing.key): thing for thing in things(KINDS[name], rows)}
    return [Pinned(pin, found[pin.kind, pin.key]) for pin in pins if (pin.kind, pin.key) in found]


def pins_for(picture: Picture, seat: Seat) -> list[Pinned]:
    """A picture's pins that this seat may see. Only GMs see one that is under a cover."""
    return pinned((pin for pin in picture.pins if seat.is_gm or not picture.is_covered(pin.x, pin.y)), seat)


def maps_among(keys: Collection[str], seat: Seat) -> dict[str, Picture]:
    """Those of these pictures that have covers or pins, by key."""
    pictures = Picture.objects.filter(campaign_id=seat.campaign_id, key__in=keys) if keys else ()
    return {picture.key: picture for picture in pictures if picture.covers or picture.pins}


def with_pins(html: Markup, picture: Picture, seat: Seat, query: str) -> Markup:
    """A picture's markup under the pins that this seat may see, and for a GM the outlines of its covers."""
    pins = pins_for(picture, seat)
    covers = picture.covers if seat.is_gm else ()
    if not (pins or covers):
        return html
    return Markup(macros("world/_pins.html").overlaid(html, seat.campaign, covers, pins, query))
