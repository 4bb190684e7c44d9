"""The entries about notes."""

from collections.abc import Iterable
from typing import Literal

from campaigns.log.kinds import Facts, Key, Names
from common.text import NAME, PAGE


class AboutNote(Facts):
    note: Key

    def changes(self) -> Iterable[str]:
        return ["notes"]


class NoteAdded(AboutNote):
    kind = "note.add"
    words = {"title": NAME, "text": PAGE}

    def sentence(self, names: Names) -> str:
        return "added a note"


class NoteEdited(AboutNote):
    kind = "note.edit"
    words = {"title": NAME, "text": PAGE}
    field: Literal["title", "text"]

    def sentence(self, names: Names) -> str:
        return f"changed a note’s {self.field}"


class NoteShared(AboutNote):
    kind = "note.share"

    def sentence(self, names: Names) -> str:
        return "shared a note with the table"


class NoteWithdrawn(AboutNote):
    kind = "note.withdraw"

    def sentence(self, names: Names) -> str:
        return "took a note back from the table"


class NoteRemoved(AboutNote):
    kind = "note.remove"

    def sentence(self, names: Names) -> str:
        return "removed a note"
