"""What an uploaded vault would change in a campaign. Nothing is saved here."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from posixpath import dirname

from campaigns.log.reading import in_order
from campaigns.models import Seat
from campaigns.pictures.services import check_room as check_room_for_pictures
from common import merging, pictures
from common.errors import Refused
from common.jobs.running import progress, stage
from common.secret_blocks import without_secrets
from world.checking import clean_text
from world.front_matter import read_front
from world.kinds import NoteEdited
from world.models import Note
from world.pictures import EXPORTED
from world.services import check_room
from world.targets import link_key
from world.vault.exporting import Export, with_own_fields
from world.vault.matching import Matching
from world.vault.models import Original
from world.vault.paths import composed, title_of
from world.vault.reading import File, Remark, Zipped, naming


class Fate(StrEnum):
    """What an import does about one file. A GM chooses for the last three."""

    NEW = "new"
    SAME = "same"
    CHANGED = "changed"
    MOVED = "moved"
    # Changed both here and in the vault, in ways that cannot be merged.
    CLASH = "clash"
    GONE = "gone"
    # Removed here, and still in the vault.
    REMOVED = "removed"


@dataclass(eq=False)
class Step:
    """One file of the zip or of the campaign, and its fate."""

    fate: Fate
    file: File
    original: Original | None = None
    # As it stood when this was worked out.
    note: Note | None = None
    # The text with both sides' changes, for a note that has changed or moved.
    merged: str = ""

    @property
    def key(self) -> str:
        """What a GM's choice is known by."""
        return self.note.key if self.note else ""

    @property
    def growth(self) -> int:
        """The most characters that this step of a note can add to the campaign's."""
        if self.fate in (Fate.SAME, Fate.REMOVED):
            return 0
        return max(len(self.merged or self.file.text) - (self.note.length if self.note else 0), 0)

    @property
    def differences(self) -> tuple[list[str], list[str]]:
        """The lines that only the note here has, and those that only the vault's has."""
        here = self.note.text.split("\n") if self.note else []
        made = merging.changes(here, self.file.text.split("\n"))
        ours = [line for change in made for line in here[change.start : change.end]]
        theirs = [line for change in made for line in change.lines]
        return list(filter(str.strip, ours)), list(filter(str.strip, theirs))


def _open_lines(text: str) -> set[str]:
    return set(without_secrets(text).split("\n")) - {""}


def merged(base: str, *, vault: str, here: str) -> str | None:
    """The text with both sides' changes, or None if they clash or would open what either side hides."""
    if base in (vault, here) or vault == here:
        return vault if base == here else here
    both, clash = merging.merge(base, theirs=here, mine=vault)
    was, ours, theirs = map(_open_lines, (base, here, vault))
    may_be_open = (ours & theirs) | ((ours | theirs) - was)
    return None if clash or not may_be_open.issuperset(_open_lines(both)) else both


class Vault:
    """An uploaded zip, and a step for each of its files."""

    def __init__(self, seat: Seat, zipped: Zipped) -> None:
        self.seat = seat
        self.zipped = zipped
        self.left_out = self.zipped.left_out
        self.matching = Matching(seat.campaign, self.zipped)
        self.notes: list[Step] = []
        with stage(10, 20):
            self._plan_notes()
        # The pictures that are kept and exported, but that no page can show.
        self.unshown: list[Remark] = []
        self.pictures = [self._plan_picture(file) for file in self.zipped.pictures]
        self.gone = self.matching.gone
        self._check_room()

    def steps(self, *fates: str) -> list[Step]:
        """The steps of the notes and then the pictures that have one of these fates."""
        return [step for step in self.notes + self.pictures if step.fate in fates]

    @cached_property
    def _export(self) -> Export:
        return Export(self.seat)

    @cached_property
    def _edited(self) -> set[str]:
        """The keys of the notes that have been edited here."""
        edits = in_order(self.seat.campaign.entries.filter(kind=NoteEdited.kind))
        return {entry.facts_as(NoteEdited).note for batch in edits for entry in batch}

    @cached_property
    def _uploaded(self) -> set[str]:
        return set(self.seat.campaign.pictures.values_list("key", flat=True))

    def _plan_notes(self) -> None:
        notes = self.seat.campaign.notes.all()
        namesakes = self._namesakes()
        for done, file in enumerate(self.zipped.notes):
            progress(done, len(self.zipped.notes))
            if original := self.matching.earlier.get(file):
                step = self._plan_again(file, original, notes.get(originals=original))
            elif file in namesakes:
                step = self._plan_namesake(file, notes.get(key=namesakes[file]))
            else:
                step = Step(Fate.NEW, file)
            self.notes.append(step)

    def _namesakes(self) -> dict[File, str]:
        """For each new file that has the name or title of a note with no file, that note's key."""
        notes = Note.objects.visible_to(self.seat).filter(originals=None)
        free = {
            key: (title, author) for key, title, author in notes.values_list("key", "title_key", "author")
        }
        if not free:
            return {}
        new = [file for file in self.zipped.notes if file not in self.matching.earlier]
        exported = {composed(path): key for key, path in self._export.paths.items() if key in free}
        found = {file: exported.pop(composed(file.path)) for file in new if composed(file.path) in exported}
        left = set(exported.values())
        titled = {title: key for key, (title, author) in free.items() if key in left and not author}
        for file in new:
            # Version 2.0 told files of one name apart by their folders.
            folders = (dirname(file.path), dirname(file.path).partition("/")[2])
            titles = [f"{title_of(file.path)} ({folder})" for folder in folders]
            for title in map(link_key, [*titles, read_front(file.text).title or title_of(file.path)]):
                if file not in found and title in titled:
                    found[file] = titled.pop(title)
        return found

    def _is_as_exported(self, file: File, note: Note) -> bool:
        """Whether the file is just what exporting this note would give."""
        is_in_place = self._export.paths.get(note.key) == file.path
        return is_in_place and self._export.file_of(note) == self.zipped.read(file)

    def _plan_again(self, file: File, original: Original, note: Note) -> Step:
        """Plan for a note that has been imported before."""
        if note.removed:
            return Step(Fate.REMOVED, file, original, note)
        has_moved = composed(file.path) not in (composed(original.path), note.path)
        is_untouched = original.digest == file.digest
        if not has_moved and (is_untouched or self._is_as_exported(file, note)):
            return Step(Fate.SAME, file, original, note)
        here = with_own_fields(note, note.text, original.path)
        both = here if is_untouched else merged(self.matching.base_of(original), vault=file.text, here=here)
        if both is None:
            return Step(Fate.CLASH, file, original, note)
        with naming(file.path):
            return Step(Fate.MOVED if has_moved else Fate.CHANGED, file, original, note, clean_text(both))

    def _plan_namesake(self, file: File, note: Note) -> Step:
        """Plan for a note that was made here, or imported by a release that kept no files."""
        if self._is_as_exported(file, note) and not note.importer:
            return Step(Fate.SAME, file, note=note)
        if note.author:
            return Step(Fate.NEW, file)
        if note.importer and note.key not in self._edited:
            return Step(Fate.CHANGED, file, note=note, merged=file.text)
        if (here := with_own_fields(note, note.text, file.path)) == file.text or note.text == file.text:
            return Step(Fate.CHANGED, file, note=note, merged=here)
        return Step(Fate.CLASH, file, note=note)

    def has_new_sidecar(self, file: File, original: Original | None) -> bool:
        """Whether a picture's covers and pins come from the zip. If not, it keeps those that it has here."""
        if not (file.sidecar and original):
            return bool(file.sidecar)
        return file.sidecar.text not in (
            original.sidecar,
            self._export.sidecar(original.picture, original.path),
        )

    def _plan_picture(self, file: File) -> Step:
        original = self.matching.earlier.get(file)
        if original and original.digest == file.digest:
            if self.has_new_sidecar(file, original):
                return Step(Fate.CHANGED, file, original)
            return Step(
                Fate.SAME if composed(original.path) == composed(file.path) else Fate.MOVED, file, original
            )
        if not original and (ours := EXPORTED.fullmatch(file.path)) and ours[1] in self._uploaded:
            return Step(Fate.SAME, file)
        data = self.zipped.read(file)
        try:
            pictures.check_header(data)
        except Refused as refusal:
            self.unshown.append(Remark(file.path, refusal.message))
        return Step(Fate.CHANGED if original else Fate.NEW, file, original)

    def _check_room(self) -> None:
        """Refuse a vault whose files the campaign has no room for."""
        new = [step for step in self.notes if step.fate is Fate.NEW]
        growth = sum(step.growth for step in self.notes)
        check_room(self.seat.campaign, adding=len(new), characters=growth)
        stored = self.steps(Fate.NEW, Fate.CHANGED)
        size = sum(
            step.file.member.compress_size - (step.original.size if step.original else 0) for step in stored
        )
        count = sum(step.fate is Fate.NEW for step in self.pictures)
        check_room_for_pictures(self.seat.campaign, count=count, size=size)
