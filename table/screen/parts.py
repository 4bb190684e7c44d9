from django.template.loader import render_to_string

from campaigns.access import anyone_in
from campaigns.live.parts import Reader, content, part
from common.macros import macros
from scenes.maps.parts import MAP_CHANGES, board_for
from table.screen import pairing, showing


@part("screen", "log", "covers", personal_to=lambda campaign_id: ())
def screen(reader: Reader) -> str:
    """Draw what a paired screen shows."""
    return render_to_string("table/screen/_showing.html", showing.context(reader.seat.campaign))


@part("screen_map", *MAP_CHANGES, "notes", personal_to=lambda campaign_id: ())
def screen_map(reader: Reader) -> str:
    """Draw the live scene's map, at a screen's own addresses."""
    onlooker = reader._replace(seat=anyone_in(reader.seat.campaign))
    return str(macros("table/screen/_map.html").on_screen(board_for(onlooker)))


@part("screens", "screens")
def screens(reader: Reader) -> str:
    """Draw the content of the GMs' page of paired screens."""
    return content("table/screen/screens.html", pairing.context(reader.seat))
