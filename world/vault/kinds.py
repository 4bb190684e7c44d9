from collections.abc import Iterable

from campaigns.log.kinds import Count, Facts, Names
from common.text import counted


class NotesImported(Facts):
    kind = "note.import"
    family = "Notes"
    notes: Count

    def sentence(self, names: Names) -> str:
        return f"imported {counted(self.notes, 'note')}"

    def changes(self) -> Iterable[str]:
        return ["notes"]
