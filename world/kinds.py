"""The entries about notes. Those with words are for GMs alone, so that a note can be taken back."""

from collections.abc import Iterable
from typing import Literal

from campaigns.log.kinds import Copy, Facts, Key, Names
from campaigns.models import Campaign
from common.text import NAME, PAGE

UNTITLED = "Untitled"


class AboutNote(Facts):
    family = "Notes"
    note: Key

    def changes(self) -> Iterable[str]:
        return ["notes"]

    def copies(self, campaign: Campaign) -> Iterable[Copy]:
        for note in campaign.notes.filter(key=self.note):
            yield Copy("title", note, "title", note.audience, blank=UNTITLED)
            yield Copy("text", note, "text", note.audience, prose=True)


class LinksToNote(AboutNote):
    def page(self) -> str:
        return f"notes/{self.note}/"


class NoteAdded(LinksToNote):
    kind = "note.add"
    words = {"title": NAME, "text": PAGE}

    def sentence(self, names: Names) -> str:
        return "added a note"


class NoteEdited(LinksToNote):
    kind = "note.edit"
    words = {"title": NAME, "text": PAGE}
    field: Literal["title", "text"]

    def sentence(self, names: Names) -> str:
        return f"changed a note’s {self.field}"


class NoteChanged(LinksToNote):
    """What the table hears of an edit."""

    kind = "note.change"

    def sentence(self, names: Names) -> str:
        return "updated a shared note"


class NoteShared(LinksToNote):
    kind = "note.share"

    def sentence(self, names: Names) -> str:
        return "shared a note with the table"


class NoteWithdrawn(AboutNote):
    kind = "note.withdraw"

    def sentence(self, names: Names) -> str:
        return "took a note back from the table"


class NoteRemoved(AboutNote):
    """It holds the note, for Undo."""

    kind = "note.remove"
    words = {"title": NAME, "text": PAGE}
    shared: bool = False

    def sentence(self, names: Names) -> str:
        return "removed a note"


class NoteRestored(LinksToNote):
    kind = "note.restore"
    words = {"title": NAME, "text": PAGE}

    def sentence(self, names: Names) -> str:
        return "put a note back"
