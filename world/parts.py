"""The live part of the notes page."""

from campaigns.live.parts import Reader, content, part
from world import views


@part("notes", "notes", "seats")
def notes_page(reader: Reader, note: str = "") -> str:
    return content("world/notes.html", views.context(reader.seat, note))
