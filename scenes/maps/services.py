"""Choosing a scene's map, moving on it and pointing at it. None of it makes an entry."""

import time
from collections.abc import Sequence

from campaigns import gate
from campaigns.live.unlogged import announce
from campaigns.log.format import GMS, TABLE
from campaigns.log.pen import Pen
from campaigns.models import Role
from campaigns.pictures import places
from campaigns.pictures.covers import fraction
from characters.access import controls
from common import db, text
from common.errors import Conflict, Forbidden, Refused
from scenes.maps.board import Board, board_of
from scenes.services.scenes import edit_scene
from scenes.stage import stage_for

MAX_ZONES_IN_A_ROW = 8
MAX_ROWS_OF_ZONES = 6
_LONGEST_ZONE = 40

Zones = Sequence[Sequence[str]]


def read_zones(typed: str) -> list[list[str]]:
    """The rows of zones in a text that has a row on each line, with commas between their names."""
    return [line.replace("，", ",").split(",") for line in typed.splitlines()]


def clean_zones(zones: Zones) -> list[list[str]]:
    """Check and tidy rows of zones, and drop the empty ones."""
    rows = [
        [text.clean(name, field="zones", limit=_LONGEST_ZONE, label="A zone’s name") for name in row]
        for row in zones
    ]
    rows = [named for row in rows if (named := list(filter(None, row)))]
    if len(rows) > MAX_ROWS_OF_ZONES or any(len(row) > MAX_ZONES_IN_A_ROW for row in rows):
        limits = f"{MAX_ROWS_OF_ZONES} rows of {MAX_ZONES_IN_A_ROW} zones"
        raise Refused(f"A map can have up to {limits}.", field="zones")
    return rows


def _board(pen: Pen, scene: str) -> Board:
    """The scene's map as the pen's seat sees it, with a row to change."""
    board = board_of(pen.seat, stage_for(pen.seat, scene))
    if board.map.pk is None:
        board.map.save()
    return board


def _onlookers(board: Board) -> str:
    """The audience that has this map in front of it."""
    return TABLE if board.stage and board.stage.live and board.is_drawn and board.map.shown else GMS


def set_map(pen: Pen, *, scene: str, picture: str = "", zones: Zones = (), shown: bool | None = None) -> None:
    """Give a scene a picture or zones as its map, or with neither take its map away.

    Unless `shown` says otherwise, a new picture for a scene that players can see waits until a GM shows it.
    """
    pen.require(Role.GM)
    board = _board(pen, scene)
    before = _onlookers(board)
    zones = clean_zones(zones)
    if picture and zones:
        raise Refused("A map is a picture or zones, not both.", field="zones")
    if shown is None:
        is_same = picture and picture == board.map.picture
        shown = board.map.shown if is_same else not (picture and board.map.scene.started)
    if board.picture and picture != board.map.picture:
        # Its covers go with it, which would show who stood under them.
        in_sight = {
            key: place for key, place in board.map.places.items() if not board.picture.is_covered(*place)
        }
        db.update(board.map, places=in_sight)
    gate.update(board.map, picture=places.chosen(pen.seat, picture), zones=zones, shown=shown, points=[])
    announce(pen, "map", {before, _onlookers(board_of(pen.seat, board.stage))})


def show_map(pen: Pen, *, scene: str, picture: str, as_banner: bool = False) -> None:
    """Let players see a scene's map, if its picture is still the one that the GM was looking at.

    `as_banner` makes it the scene's picture instead, and leaves the scene with no map.
    """
    pen.require(Role.GM)
    if _board(pen, scene).map.picture != picture:
        raise Conflict("The map has just changed, so nothing was shown. Look at it again.")
    if as_banner:
        edit_scene(pen, scene=scene, edit=text.Edit("picture", picture))
        set_map(pen, scene=scene)
    else:
        set_map(pen, scene=scene, picture=picture, shown=True)


def move(pen: Pen, *, scene: str, character: str, x: float | str | None, y: float | str | None) -> None:
    """Put one of the cast at a place on the map, or with no `x` and `y` take them off it."""
    pen.require(Role.PLAYER)
    board = _board(pen, scene)
    assert board.stage
    member = board.stage.member(character)
    if not controls(pen.seat, member.character):
        raise Forbidden(f"Only {member.character.name}’s player and the GMs can move them.")
    if not board.is_known:
        raise Conflict("The GM has put that map away.")
    before = _told_of(board, character)
    # Those who have left keep their places for as long as Undo can bring them back.
    others = {each.character.key for each in board.stage.members} - {character}
    kept = {key: place for key, place in board.map.places.items() if key in others}
    if x is not None or y is not None:
        kept[character] = [fraction("" if x is None else x, "x"), fraction("" if y is None else y, "y")]
    db.update(board.map, places=kept)
    announce(pen, "places", {before, _told_of(board, character)})


def _told_of(board: Board, character: str) -> str:
    """The audience whose pages show this character's place now."""
    assert board.stage
    return board.audience(board.stage.member(character)) if character in board.map.places else GMS


def point(pen: Pen, *, scene: str, x: float | str, y: float | str) -> None:
    """Show a place for a moment to everyone who has the map in front of them."""
    pen.require(Role.PLAYER)
    board = _board(pen, scene)
    if not (board.is_drawn and (pen.seat.is_gm or _onlookers(board) == TABLE)):
        raise Conflict("The GM has put that map away.")
    name = pen.seat.name
    others = [each for each in board.points if each[2] != name]
    db.update(board.map, points=[*others, [fraction(x, "x"), fraction(y, "y"), name, round(time.time(), 3)]])
    announce(pen, "places", [_onlookers(board)])
