"""The live parts of a map. A move redraws only the places, which a script lays the faces out by."""

from functools import partial

from campaigns.access import require
from campaigns.live.parts import Reader, content, part
from campaigns.models import Role
from common.macros import macros
from scenes.maps.board import Board, board_of, map_of
from scenes.maps.views import picture_context, scene_context
from scenes.stage import live_stage, stage_for

# What changes who is on a map, or what they stand on.
MAP_CHANGES = ("map", "scene", "cast", "roster")


def board_for(reader: Reader, scene: str = "") -> Board:
    """The reader's view of a scene's map, or of the live scene's."""
    seat = reader.seat
    if scene:
        require(seat, Role.GM)
        return board_of(seat, stage_for(seat, scene))
    stage = reader.once("stage", partial(live_stage, seat.campaign))
    if stage is None:
        return board_of(seat, None)
    found = reader.once("map", partial(map_of, stage))
    return Board(seat, stage.as_gms_see_it if seat.is_gm else stage, *found)


@part("map", *MAP_CHANGES, "notes")
def live_map(reader: Reader) -> str:
    """Draw the live scene's map, with a face for each of its cast."""
    return str(macros("scenes/maps/_map.html").map(board_for(reader), beside_list=True))


@part("places", *MAP_CHANGES, "places", "turn", optional_keys=1)
def places(reader: Reader, scene: str = "") -> str:
    """Draw where everyone stands, who is up and where people are pointing."""
    return str(macros("scenes/maps/_map.html").places(board_for(reader, scene)))


@part("scene_map", *MAP_CHANGES, "notes", keys=1)
def scene_map(reader: Reader, scene: str) -> str:
    """Draw the page on which a GM prepares a scene's map."""
    return content("scenes/maps/scene.html", scene_context(reader.seat, scene))


@part("picture_map", "map", "notes", "scenes", keys=1)
def picture_map(reader: Reader, picture: str) -> str:
    """Draw the page on which a GM covers and pins a picture."""
    return content("scenes/maps/picture.html", picture_context(reader.seat, picture))


@part("covers", "covers")
def covers(reader: Reader) -> str:
    """Have the page fetch the pictures that are open on it again."""
    return str(macros("scenes/maps/_map.html").covers(reader.seat))
