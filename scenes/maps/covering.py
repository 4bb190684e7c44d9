"""Covering and pinning a picture, which holds wherever the picture is used. None of it makes an entry."""

from collections.abc import Iterable

from campaigns.access import anyone_in
from campaigns.live.unlogged import announce
from campaigns.log.format import GMS, TABLE
from campaigns.log.pen import Pen
from campaigns.models import Role
from campaigns.pictures.covers import Cover, checked_covers
from campaigns.pictures.models import Picture
from campaigns.pictures.pins import Pin, checked_pins
from campaigns.pictures.reading import paint_ahead
from common import db
from common.errors import Missing, Refused
from scenes.maps.models import Map
from world.pins import pinned


def _picture(pen: Pen, key: str) -> Picture:
    """Require a GM, and return the picture."""
    pen.require(Role.GM)
    if found := pen.campaign.pictures.filter(key=key).first():
        return found
    raise Missing("There is no such picture.")


def _is_on_the_table(pen: Pen, picture: Picture) -> bool:
    """Whether players have this picture in front of them, as the live scene's map."""
    maps = Map.objects.filter(campaign=pen.campaign, scene__key=pen.campaign.scene)
    return maps.filter(picture=picture.key, shown=True).exists()


def set_covers(pen: Pen, *, picture: str, covers: Iterable[Cover]) -> None:
    """Replace all of a picture's covers. Players hear of it only if what they see has changed."""
    found = _picture(pen, picture)
    onlooker = anyone_in(pen.campaign)
    before = found.hidden_from(onlooker)
    db.update(found, cover_data=checked_covers(covers))
    is_news = found.hidden_from(onlooker) != before and _is_on_the_table(pen, found)
    announce(pen, "map", [TABLE if is_news else GMS])
    if is_news and found.covers:
        paint_ahead(found, onlooker)


def add_cover(pen: Pen, *, picture: str, cover: Cover) -> None:
    set_covers(pen, picture=picture, covers=[*_picture(pen, picture).covers, cover])


def remove_cover(pen: Pen, *, picture: str, cover: Cover) -> None:
    """Uncover a rectangle. If someone else already has, nothing changes."""
    set_covers(pen, picture=picture, covers=[each for each in _picture(pen, picture).covers if each != cover])


def add_pin(pen: Pen, *, picture: str, pin: Pin) -> None:
    found = _picture(pen, picture)
    if not (pin.key.isalnum() and pinned([pin], pen.seat)):
        raise Refused("Choose a note or a scene for the pin.", field="target")
    _set_pins(pen, found, [*found.pins, pin], changed=pin)


def remove_pin(pen: Pen, *, picture: str, pin: Pin) -> None:
    found = _picture(pen, picture)
    if pin in found.pins:
        _set_pins(pen, found, [each for each in found.pins if each != pin], changed=pin)


def _set_pins(pen: Pen, picture: Picture, pins: list[Pin], *, changed: Pin) -> None:
    """Save a picture's pins, and tell those who can see the one that came or went."""
    db.update(picture, pin_data=checked_pins(pins))
    audiences = [GMS]
    if _is_on_the_table(pen, picture) and not picture.is_covered(changed.x, changed.y):
        if pinned([changed], anyone_in(pen.campaign)):
            audiences = [TABLE]
        else:
            audiences += [seat.key for seat in pen.campaign.seats.all() if pinned([changed], seat)]
    announce(pen, "map", audiences)
