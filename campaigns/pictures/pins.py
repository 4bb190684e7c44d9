"""Pins: places on a picture that link to something. `world.pins` knows what, and who may see each."""

from collections.abc import Iterable
from typing import NamedTuple

from campaigns.pictures.covers import fraction
from common.errors import Refused

MAX_PINS = 100


class Pin(NamedTuple):
    x: float
    y: float
    # As `world.links` names it, and the key of one such thing.
    kind: str
    key: str


def checked_pins(pins: Iterable[Pin]) -> list[Pin]:
    """A picture's pins, each once, refused if any is off the picture or they are too many."""
    placed = (pin._replace(x=fraction(pin.x, "x"), y=fraction(pin.y, "y")) for pin in pins)
    distinct = list(dict.fromkeys(placed))
    if len(distinct) > MAX_PINS:
        raise Refused(f"A picture can have {MAX_PINS} pins.")
    return distinct
