"""A folder of notes as an adventure for another GM: nothing of the players', and no trace of play."""

from copy import copy

from django.db.models.functions import Left

from campaigns.access import require
from campaigns.models import Role, Seat
from campaigns.pictures.covers import MAX_COVERS
from campaigns.pictures.places import ADDRESS
from common.errors import Refused
from world.front_matter import as_name, with_property
from world.models import Note
from world.threads.ticking import threads_in
from world.vault import sidecars
from world.vault.exporting import Export
from world.vault.first_page import first_page
from world.vault.models import Original
from world.vault.paths import composed, exported_paths

# Front matter is at the top, and a note can be long.
_HEAD = 10_000


def _unticked(text: str) -> str:
    letters = list(text)
    for thread in threads_in(text):
        letters[thread.place] = " "
    return "".join(letters)


class Shared(Export):
    """The files of an adventure. They keep their whole paths, since links may name those."""

    def __init__(self, seat: Seat, folder: str = "") -> None:
        require(seat, Role.GM)
        inside = f"{composed(folder).strip('/')}/".removeprefix("/")
        notes = Note.objects.visible_to(seat).filter(author="")
        heads = dict(notes.values_list("key", Left("text", _HEAD)))
        every = exported_paths(seat).items()
        paths = {key: path for key, path in every if key in heads and composed(path).startswith(inside)}
        if not paths:
            raise Refused(f"There are no GM’s notes {'in that folder' if inside else 'here'} to share.")
        super().__init__(seat, paths)
        self._first = first_page({path: heads[key] for key, path in paths.items()})
        own_name = as_name(inside.rstrip("/").rpartition("/")[2]) or seat.campaign.name
        self.name = self._first.name if self._first.is_marked else own_name
        self._used: set[str] = set()

    def finished(self, note: Note, body: str) -> str:
        """Clear a note's threads, and have the first page say what a new campaign needs to know."""
        self._used |= {note.cover, *note.pictures.values(), *ADDRESS.findall(note.text)}
        body = _unticked(super().finished(note, body))
        if self.paths[note.key] == self._first.path:
            if self._first.name != self.name:
                body = with_property(body, "campaign", self.name)
            if not self._first.rules:
                body = with_property(body, "rules", self.seat.campaign.rules)
        return body

    def imported_pictures(self) -> dict[str, Original]:
        """Only those that the adventure's notes show."""
        return {path: each for path, each in self.pictures.items() if each.picture in self._used - {""}}

    def sidecar(self, key: str, path: str) -> str:
        """A map with all the covers that it has had in play, and the pins of the adventure's notes."""
        if key not in self.stored_pictures:
            return ""
        picture = copy(self.stored_pictures[key])
        picture.cover_data = [*picture.covers, *picture.lifted][:MAX_COVERS]
        picture.pin_data = [pin for pin in picture.pins if pin.kind == "note" and pin.key in self.paths]
        return sidecars.sidecar_of(picture, path, self.seat, self.paths)
