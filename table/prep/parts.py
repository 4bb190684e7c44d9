"""The live parts of prep: its pane, and a picture that a GM raises on any page."""

from campaigns.live.parts import Reader, part
from campaigns.pictures.places import picture_for
from common.errors import Missing
from common.macros import macros
from table.prep.pane import draw_pane
from table.prep.places import Place


@part("prep", "notes", "covers", "scene", "cast", "clocks", "narration", "roster", "seats", "entry")
def prep(reader: Reader) -> str:
    """Draw the prep pane, at the place that the page has chosen."""
    return draw_pane(reader.seat, Place.read(reader.query))


@part("shown_picture", "shown_picture:*", keys=1)
def shown_picture(reader: Reader, picture: str) -> str:
    """Draw a picture that a GM is showing."""
    if not picture_for(reader.seat, picture):
        raise Missing
    return str(macros("table/prep/_shown.html").shown(reader.seat, picture))
