"""Covering and pinning a picture, which holds wherever the picture is used. None of it makes an entry."""

from collections.abc import Callable, Iterable

from campaigns.access import anyone_in
from campaigns.live.unlogged import announce
from campaigns.log.format import GMS, TABLE
from campaigns.log.pen import Pen
from campaigns.models import Role, Seat
from campaigns.pictures.covers import MAX_COVERS, Cover, checked_covers
from campaigns.pictures.models import Picture
from campaigns.pictures.pins import Pin, checked_pins
from campaigns.pictures.places import picture_for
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


def _those_who(pen: Pen, sees: Callable[[Seat], object]) -> list[str]:
    """The audiences to tell of a change: the GMs, and whoever `sees` it."""
    if sees(anyone_in(pen.campaign)):
        return [TABLE]
    return [GMS, *(seat.key for seat in pen.campaign.seats.exclude(role=Role.GM) if sees(seat))]


def set_covers(pen: Pen, *, picture: str, covers: Iterable[Cover]) -> None:
    """Replace all of a picture's covers. Players hear of it only if what they see has changed."""
    found = _picture(pen, picture)
    onlooker = anyone_in(pen.campaign)
    before = found.hidden_from(onlooker)
    kept = checked_covers(covers)
    gone = [*found.lifted, *(found.covers if picture_for(onlooker, picture) else ())]
    lifted = [cover for cover in dict.fromkeys(gone) if cover not in kept]
    db.update(found, cover_data=kept, lifted_data=lifted[:MAX_COVERS])
    looks_different = found.hidden_from(onlooker) != before
    is_news = looks_different and _is_on_the_table(pen, found)
    announce(pen, "map", [TABLE if is_news else GMS])
    announce(pen, "covers", _those_who(pen, lambda seat: looks_different and picture_for(seat, picture)))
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


def replace_pins(pen: Pen, *, picture: str, pins: list[Pin]) -> None:
    """Give a picture exactly these pins."""
    standing = _picture(pen, picture).pins
    for pin in [each for each in standing if each not in pins]:
        remove_pin(pen, picture=picture, pin=pin)
    for pin in [each for each in pins if each not in standing]:
        add_pin(pen, picture=picture, pin=pin)


def _set_pins(pen: Pen, picture: Picture, pins: list[Pin], *, changed: Pin) -> None:
    """Save a picture's pins, and tell those who can see the one that came or went."""
    db.update(picture, pin_data=checked_pins(pins))

    def sees_pin(seat: Seat) -> object:
        is_open = not picture.is_covered(changed.x, changed.y)
        return is_open and pinned([changed], seat) and picture_for(seat, picture.key)

    audiences = _those_who(pen, sees_pin)
    announce(pen, "map", audiences if _is_on_the_table(pen, picture) else [GMS])
    announce(pen, "covers", audiences)
