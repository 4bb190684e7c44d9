"""The small file beside a picture that carries its covers and pins. docs/reference/maps.md describes it."""

import json
from collections.abc import Mapping
from posixpath import dirname, normpath, relpath
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from campaigns.models import Seat
from campaigns.pictures.covers import MAX_COVERS, Cover, checked_covers
from campaigns.pictures.models import Picture
from campaigns.pictures.pins import MAX_PINS, Pin, checked_pins
from common.errors import Refused
from world.links import KINDS, things
from world.pins import pinnable, pins_for
from world.vault.paths import folded

# After the picture's whole name, as in `boathouse.png.map.json`.
ENDING = ".map.json"
MAX_BYTES = 100_000


class _Placed(BaseModel):
    # A mistyped `covers` must not leave a map uncovered.
    model_config = ConfigDict(extra="forbid", defer_build=True)
    x: float = Field(ge=0, le=1)
    y: float = Field(ge=0, le=1)


class _Cover(_Placed):
    width: float
    height: float


class _Pin(_Placed):
    # A note's file, from the picture's folder.
    note: str = ""
    # The title of anything else, such as a scene, which no folder holds.
    title: str = ""


class _Sidecar(BaseModel):
    model_config = _Placed.model_config
    covers: list[_Cover] = Field([], max_length=MAX_COVERS)
    pins: list[_Pin] = Field([], max_length=MAX_PINS)


def _parsed(sidecar: str) -> _Sidecar:
    try:
        return _Sidecar.model_validate_json(sidecar.removeprefix("\ufeff"))
    except ValidationError as invalid:
        error = invalid.errors()[0]
        place = ".".join(map(str, error["loc"]))[:80]
        raise Refused(f"“{place}”: {error['msg']}." if place else f"{error['msg']}.") from None


def checked(data: bytes) -> str:
    """A sidecar's text. One that cannot be read is refused, since its picture would come uncovered."""
    if len(data) > MAX_BYTES:
        raise Refused("It is far longer than a map’s covers and pins can be.")
    try:
        sidecar = data.decode()
    except UnicodeDecodeError:
        raise Refused("It is not UTF-8. Save it in that encoding.") from None
    covers_in(sidecar)
    return sidecar


def covers_in(sidecar: str) -> list[Cover]:
    return checked_covers(Cover(**each.model_dump()) for each in _parsed(sidecar).covers)


def pins_in(sidecar: str, path: str, seat: Seat, notes: Mapping[str, str]) -> list[Pin]:
    """The pins of the picture at `path` that lead somewhere. `notes` has each note's path by its key."""
    files = {folded(file): key for key, file in notes.items()}
    pins = []
    for each in _parsed(sidecar).pins:
        if each.note and (key := files.get(folded(normpath(f"/{dirname(path)}/{each.note}")).lstrip("/"))):
            pins.append(Pin(each.x, each.y, "note", key))
        elif each.title:
            kinds = (KINDS[name] for name in pinnable())
            titled = (thing for kind in kinds for thing in things(kind, kind.visible(seat)))
            found = [thing for thing in titled if thing.title == each.title]
            pins += [Pin(each.x, each.y, thing.kind, thing.key) for thing in found[-1:]]
    return checked_pins(pins)


def sidecar_of(picture: Picture, path: str, seat: Seat, notes: Mapping[str, str], imported: str = "") -> str:
    """What a GM's export holds beside a picture, if anything. The `imported` one stays while it is true."""
    pinned = pins_for(picture, seat)
    now = (list(picture.covers), [each.pin for each in pinned])
    if imported and now == (covers_in(imported), pins_in(imported, path, seat, notes)):
        return imported
    if not (picture.covers or pinned or imported):
        return ""
    pins: list[dict[str, Any]] = []
    for pin, thing in pinned:
        if pin.kind == "note" and pin.key in notes:
            pins.append({"x": pin.x, "y": pin.y, "note": relpath(f"/{notes[pin.key]}", f"/{dirname(path)}")})
        else:
            pins.append({"x": pin.x, "y": pin.y, "title": thing.title})
    written = {"covers": [cover._asdict() for cover in picture.covers], "pins": pins}
    return json.dumps(written, indent=2, ensure_ascii=False) + "\n"
