"""The live parts of the world's pages, and the note that a GM raises on any page."""

from django.template.loader import render_to_string
from markupsafe import Markup

from campaigns.live.parts import Reader, content, part
from world.models import Note
from world.services import note_for
from world.views import reading


@part("notes", "notes", "covers", "seats", "roster", optional_keys=1)
def notes_page(reader: Reader, note: str = "") -> str:
    return content("world/world.html", reading.context(reader.seat, reader.query, note))


@part("who_knows", "notes", "seats", "roster")
def grid_page(reader: Reader) -> str:
    """Draw the grid of which players know which notes."""
    return content("world/grid.html", reading.grid_context(reader.seat, reader.query))


@part("removed_notes", "notes")
def removed_page(reader: Reader) -> str:
    """Draw the list of removed notes."""
    return content("world/removed.html", reading.removed_context(reader.seat, reader.query))


@part("shown", "shown:*", keys=1)
def shown(reader: Reader, note: str) -> str:
    """Draw a note that a GM is showing to the reader."""
    return render_to_string("world/_shown.html", {"seat": reader.seat, "note": note_for(reader.seat, note)})


@part("withdrawn", "withdrawn:*", keys=1)
def withdrawn(reader: Reader, note: str) -> str:
    """Takes down a shown note that its reader may no longer read."""
    if Note.objects.visible_to(reader.seat).filter(key=note).exists():
        return ""
    return Markup('<aside id="shown-{}" hidden></aside>').format(note)
