"""The API's routes for maps."""

from typing import Literal

from ninja import Router
from pydantic import Field

from campaigns.api import key_in
from campaigns.log.format import KEY
from campaigns.log.pen import writing
from campaigns.models import Role
from campaigns.pictures import places
from campaigns.pictures.covers import MAX_COVERS, Cover
from campaigns.pictures.pins import MAX_PINS, Pin
from characters.api import CharacterId
from common import text
from common.api import Body, Request
from common.errors import Refused
from scenes.api import Scene, SceneId, scene_reply
from scenes.maps import covering, services

router = Router(tags=["Scenes"])


class Rectangle(Body):
    """In fractions of the picture, from its top left."""

    x: float
    y: float
    width: float
    height: float


class NewPin(Body):
    x: float
    y: float
    kind: Literal["note", "scene"]
    target: str = Field(pattern=f"^{KEY}({KEY})?$")
    """The id of the note or scene."""


class NewMap(Body):
    picture: str | None = Field(None, pattern=f"^{KEY}({KEY})?$")
    """A picture’s id. With no picture and no zones, the scene has no map."""
    covers: list[Rectangle] | None = Field(None, max_length=MAX_COVERS)
    """All of the picture’s covers, wherever it is used. Without this it keeps those that it has."""
    pins: list[NewPin] | None = Field(None, max_length=MAX_PINS)
    """All of the picture’s pins, in the same way."""
    zones: list[list[str]] = Field([], examples=[[["The quay", "The market", "The roofs"]]])
    """In place of a picture: rows of names."""


class NewPlace(Body):
    x: float | None = Field(examples=[0.5])
    """From 0 at the left to 1 at the right. With null for both, they leave the map."""
    y: float | None = Field(examples=[0.25])


@router.put("scenes/{scene_id:scene}/map", response=Scene, summary="Set a scene’s map")
def set_map(request: Request, scene: SceneId, body: NewMap) -> Scene:
    """For GMs. The picture is covered and shown in one step."""
    campaign = scene[:12]
    key = scene[12:]
    picture = key_in(body.picture or "", campaign)
    with writing(request.auth, campaign, Role.GM) as pen:
        if (body.covers or body.pins) and not picture:
            raise Refused(
                "Only a picture can have covers or pins.", field="covers" if body.covers else "pins"
            )
        if body.covers is not None and places.chosen(pen.seat, picture):
            with text.refusals_at("covers"):
                covers = [Cover(**each.model_dump()) for each in body.covers]
                covering.set_covers(pen, picture=picture, covers=covers)
        if body.pins is not None and places.chosen(pen.seat, picture):
            with text.refusals_at("pins"):
                pins = [Pin(each.x, each.y, each.kind, key_in(each.target, campaign)) for each in body.pins]
                covering.replace_pins(pen, picture=picture, pins=pins)
        services.set_map(pen, scene=key, picture=picture, zones=body.zones, shown=True)
    return scene_reply(request, pen.seat, key)


@router.put(
    "scenes/{scene_id:scene}/places/{character_id:character}", response=Scene, summary="Move on the map"
)
def move(request: Request, scene: SceneId, character: CharacterId, body: NewPlace) -> Scene:
    """For GMs, and for the character’s player. It makes no entry."""
    campaign = scene[:12]
    key = scene[12:]
    with writing(request.auth, campaign) as pen:
        services.move(pen, scene=key, character=key_in(character, campaign), x=body.x, y=body.y)
    return scene_reply(request, pen.seat, key)
