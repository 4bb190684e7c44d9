"""The API's routes for scenes."""

import typing
from collections.abc import Callable
from typing import Annotated, Literal

from django.urls.converters import StringConverter, register_converter
from ninja import Path, Router
from pydantic import Field

from campaigns.access import seat_in
from campaigns.api import Key, write_once
from campaigns.log.format import KEY
from campaigns.log.pen import Pen
from campaigns.models import Seat
from campaigns.pictures.api import address_of
from characters.api import character_id
from characters.models import Character
from common.api import Body, Id, Once, Reply, Request, Whole
from common.errors import Refused
from common.secret_blocks import without_secrets
from scenes.clocks.api import ClockOut, clocks_of
from scenes.maps.board import board_of
from scenes.services import extras, scenes, turns
from scenes.stage import stage_for
from world.masking import masked

router = Router(tags=["Scenes"])
_NOWHERE = (None, None)


class SceneIdConverter(StringConverter):
    """Matches a scene's id: the campaign's key and then the scene's, which is unique only within it."""

    regex = KEY * 2


register_converter(SceneIdConverter, "scene_id")
SceneId = Annotated[str, Path(pattern=f"^{SceneIdConverter.regex}$")]


class Joining(Body):
    character: str = Field(pattern=f"^{KEY}({KEY})?$")
    copies: Whole = Field(1, ge=1, le=extras.MAX_COPIES)
    """With 2 or more, that many extras are made from this NPC, which itself stays out."""
    shown: Literal["hidden", "face", "sheet"] | None = None
    """How the copies are shown: by default, as their original is. With no copies, `hidden` hides the NPC."""
    together: bool = False
    """Whether the copies take one turn."""


class NextTurn(Once):
    round: Whole | None = None
    turn: str | None = None
    """With these, nothing happens unless they are still the scene’s, so two callers pass one turn."""


State = Literal["well", "hurt", "down"]


class CastMember(Reply):
    character: str
    name: str
    down: bool
    state: State
    """By their first tracker with a maximum, or `down` if a GM marked them so."""
    up: bool
    """Several are up at once when they act together."""
    x: float | None
    """A fraction of the map from its left, or null if they are not on it or stand under a cover."""
    y: float | None


class MapPin(Reply):
    x: float
    y: float
    kind: str
    """`note` or `scene`."""
    target: str
    """The id of what it links to."""
    title: str


class Map(Reply):
    url: str | None
    """Gives this reader’s picture to the same token. Null if the map is zones."""
    zones: list[list[str]]
    pins: list[MapPin]


class Scene(Id):
    title: str
    words: str
    live: bool
    difficulty: int
    target: str
    round: int
    """0 until the first turn."""
    turn: str | None
    """The character who is up."""
    cast: list[CastMember]
    """In turn order."""
    clocks: list[ClockOut]
    map: Map | None


def scene_reply(request: Request, seat: Seat, key: str) -> Scene:
    """Build the API's reply for a scene, as this seat sees it."""
    stage = stage_for(seat, key)
    campaign = seat.campaign.key
    scene = stage.scene
    up = stage.up
    board = board_of(seat, stage)
    url = address_of(request, campaign, board.picture.key) if board.picture else None
    members = [
        CastMember(
            character=character_id(campaign, member.character.key),
            name=member.character.name,
            down=member.down,
            state=typing.cast(State, member.state),
            up=member in up,
            x=board.places.get(member.character.key, _NOWHERE)[0],
            y=board.places.get(member.character.key, _NOWHERE)[1],
        )
        for member in stage.cast
    ]
    pins = [
        MapPin(x=pin.x, y=pin.y, kind=pin.kind, target=campaign + pin.key, title=thing.title)
        for pin, thing in board.pins
    ]
    return Scene(
        id=campaign + key,
        title=scene.title,
        words=scene.words if seat.is_gm else masked(without_secrets(scene.words), seat, scene),
        live=stage.live,
        difficulty=scene.difficulty,
        target=scene.target,
        round=stage.round,
        turn=next((member.character for member in members if member.up), None),
        cast=members,
        clocks=clocks_of(seat, scene),
        map=Map(url=url, zones=board.map.zones, pins=pins) if board.is_drawn else None,
    )


def joiner_for(seat: Seat, wanted: Joining) -> extras.Joiner:
    """Turn a request to add a character into a joiner, refusing one that the seat cannot see."""
    key = wanted.character.removeprefix(seat.campaign.key)
    character = Character.objects.visible_to(seat).filter(key=key).first()
    if character is None:
        raise Refused(f"This campaign has no character {wanted.character}.")
    copies = wanted.copies if wanted.copies > 1 else None
    return extras.from_roster(character, copies, wanted.shown or character.shown, wanted.together)


def _act(request: Request, scene: str, body: Once, service: Callable[..., None]) -> Scene:
    """Runs a service on the scene with this id, once for each nonce, and returns the scene."""
    campaign = scene[:12]
    key = scene[12:]
    return scene_reply(
        request, write_once(request, campaign, body, lambda pen: service(pen, scene=key)).seat, key
    )


@router.post("scenes/{scene_id:scene}/start", response=Scene, summary="Start or resume a scene")
def start_scene(request: Request, scene: SceneId, body: Once) -> Scene:
    """For GMs. Any other live scene ends."""
    return _act(request, scene, body, scenes.start_scene)


@router.get("campaigns/{key:campaign}/scene", response=Scene, summary="Read the live scene")
def read_scene(request: Request, campaign: Key) -> Scene:
    """404 if none is live. Only GMs get hidden NPCs and their turns."""
    seat = seat_in(request.auth, campaign)
    return scene_reply(request, seat, seat.campaign.scene)


@router.post("scenes/{scene_id:scene}/next", response=Scene, summary="Pass the turn")
def next_turn(request: Request, scene: SceneId, body: NextTurn) -> Scene:
    """For GMs, and for the player whose character is up."""

    def pass_turn(pen: Pen, scene: str) -> None:
        """Pass the turn, unless the request names a round or turn that is not the present one."""
        guards = body.model_dump(include={"round", "turn"}, exclude_unset=True)
        if not guards or guards == scene_reply(request, pen.seat, scene).model_dump(include=set(guards)):
            turns.next_turn(pen, scene=scene)

    return _act(request, scene, body, pass_turn)


@router.post("scenes/{scene_id:scene}/end", response=Scene, summary="End a scene")
def end_scene(request: Request, scene: SceneId, body: Once) -> Scene:
    """For GMs. Its extras leave with it."""
    return _act(request, scene, body, scenes.end_scene)
