"""The live parts of the world's pages, and the note that a GM raises on any page."""

from campaigns.live.parts import Reader, content, part
from common.macros import macros
from world.prose import prose
from world.services import note_for
from world.views import reading


@part("notes", "notes", "seats", "roster")
def notes_page(reader: Reader, note: str = "") -> str:
    return content("world/world.html", reading.context(reader.seat, reader.query, note))


@part("who_knows", "notes", "seats", "roster")
def grid_page(reader: Reader) -> str:
    return content("world/grid.html", reading.grid_context(reader.seat, reader.query))


@part("shown", "shown:*")
def shown(reader: Reader, note: str) -> str:
    seat, drawn = reader.seat, macros("world/_shown.html")
    raised = note_for(seat, note)
    if seat.is_gm:
        return str(drawn.receipt(raised))
    return str(drawn.raised(raised, prose(raised.text, seat, raised, offers=False), seat.campaign))
