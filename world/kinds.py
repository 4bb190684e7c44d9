"""The entries about notes. Those with words are for GMs and their writer, so a note can be taken back."""

from collections.abc import Iterable
from typing import Literal

from campaigns.log.kinds import Facts, InStory, Key, Names, name_of
from common.text import NAME, PAGE

UNTITLED = "Untitled"
# Of tags, and of aliases.
MAX_NAMES = 20
WORDS = {"title": NAME, "text": PAGE, "tags": PAGE, "aliases": PAGE}


class AboutNote(Facts):
    family = "Notes"
    note: Key

    def changes(self) -> Iterable[str]:
        return ["notes"]


class LinksToNote(AboutNote):
    def page(self) -> str:
        return f"notes/{self.note}/"


class NoteAdded(LinksToNote):
    kind = "note.add"
    words = WORDS

    def sentence(self, names: Names) -> str:
        return "added a note"


class NoteEdited(LinksToNote):
    """A note was edited. The entry's words are the lines that the edit added, which a strike erases."""

    kind = "note.edit"
    words = WORDS
    field: Literal["title", "text", "tags", "aliases", "path"]

    def sentence(self, names: Names) -> str:
        return f"changed a note’s {self.field}"


class TellsOfThreads(LinksToNote):
    """In an entry for the whole table, it names the threads that were opened or closed for the table."""

    opened: list[Key] = []
    closed: list[Key] = []


class NoteChanged(TellsOfThreads):
    """What a note's other readers hear of an edit."""

    kind = "note.change"

    def sentence(self, names: Names) -> str:
        return "updated a shared note"


class NoteShared(TellsOfThreads):
    kind = "note.share"
    in_story = InStory.SMALL_LINE
    is_personal = True
    seat: Key | None = None

    def seats_named(self) -> Iterable[str]:
        return [self.seat] if self.seat else []

    def sentence(self, names: Names) -> str:
        return f"shared a note with {name_of(self.seat, names) if self.seat else 'the table'}"


class NoteWithdrawn(AboutNote):
    kind = "note.withdraw"
    seat: Key | None = None

    def seats_named(self) -> Iterable[str]:
        return [self.seat] if self.seat else []

    def sentence(self, names: Names) -> str:
        return f"took a note back from {name_of(self.seat, names) if self.seat else 'the table'}"

    def changes(self) -> Iterable[str]:
        return [f"withdrawn:{self.note}", *super().changes()]


class NoteShown(LinksToNote):
    """Raises the note on its audience's open pages."""

    kind = "note.show"
    in_story = InStory.SMALL_LINE
    is_personal = True

    def sentence(self, names: Names) -> str:
        return "showed a note"

    def changes(self) -> Iterable[str]:
        return [f"shown:{self.note}", *super().changes()]


class NoteRemoved(AboutNote):
    kind = "note.remove"
    words = WORDS

    def sentence(self, names: Names) -> str:
        return "removed a note"


class NoteRestored(LinksToNote):
    kind = "note.restore"
    words = WORDS

    def sentence(self, names: Names) -> str:
        return "put a note back"
