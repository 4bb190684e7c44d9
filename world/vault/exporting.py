"""One reader's world as a streamed zip, which Obsidian opens and an import reads back."""

from collections.abc import Iterator
from functools import cached_property
from posixpath import splitext
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZipFile

from campaigns.log.format import KEY
from campaigns.models import Seat
from campaigns.pictures.models import Picture
from campaigns.pictures.reading import zip_pictures
from common.code_spans import replace_outside_code
from common.markdown import Slot
from common.markdown.references import references, rewritten
from common.zips import Unsent, undated
from world.front_matter import with_fields
from world.leads import leads_in
from world.links import renames_in
from world.masking import masked
from world.models import Note
from world.pictures import EXPORTED
from world.targets import name_in, target_in
from world.vault import sidecars
from world.vault.models import Original
from world.vault.originals import bytes_of, text_in, written_like
from world.vault.paths import Paths, composed, exported_paths, title_of

_NOTES_AT_ONCE = 10


def with_own_fields(note: Note, body: str, path: str) -> str:
    """A note's text, with whatever front matter its file needs to give its title, tags and aliases."""
    return with_fields(
        body, title=note.title, tags=note.tags, aliases=note.aliases, file_title=title_of(path)
    )


class Export:
    """The files that one seat gets: of all its notes, or of those whose `paths` are given by their keys."""

    def __init__(self, seat: Seat, paths: dict[str, str] | None = None) -> None:
        self.seat = seat
        self.paths = exported_paths(seat) if paths is None else paths
        # As a link names them.
        self._names = {key: splitext(path)[0] for key, path in self.paths.items()}
        self._files = Paths(self._names.values())
        originals = list(seat.campaign.originals.order_by("pk")) if seat.is_gm else []
        self._originals = {each.note_id: each for each in originals if each.note_id}
        self.pictures: dict[str, Original] = {each.path: each for each in originals if not each.note_id}
        self._picture_paths = {each.picture: path for path, each in self.pictures.items()}
        # The keys of the other pictures in the notes that have been written.
        self.uploaded: set[str] = set()

    def file_of(self, note: Note) -> bytes:
        """A note's file. One that was imported differs only where it has to."""
        original = self._originals.get(note.pk)
        data = bytes_of(original) if original else b"\n"
        body = note.text_for(self.seat)
        if note.is_edited_by(self.seat):
            body = self._relinked(note, body, text_in(data))
            if original and composed(original.path) != note.path:
                body = self._with_pictures_found(note, body)
        else:
            body = masked(body, self.seat, note, names=self._names)
        if self.seat.is_gm:
            named = (EXPORTED.fullmatch(name) for name in note.pictures)
            self.uploaded |= {found[1] for found in named if found} - self._picture_paths.keys()
        elif note.cover:
            body = f"![](picture:{note.cover})\n\n{body}".strip()
        if "](picture:" in body and not (original and body == text_in(data)):
            body = replace_outside_code(
                rf"\]\(picture:(?P<key>{KEY})", lambda at: self._file(at["key"]), body
            )
        return written_like(data, self.finished(note, body))

    def finished(self, note: Note, body: str) -> str:
        """A note's text as its file has it, once its links and pictures have been seen to."""
        return with_own_fields(note, body, self.paths[note.key])

    def imported_pictures(self) -> dict[str, Original]:
        """The pictures to write as they were imported, by their paths, once the notes have been written."""
        return self.pictures

    @cached_property
    def stored_pictures(self) -> dict[str, Picture]:
        return {picture.key: picture for picture in self.seat.campaign.pictures.all()}

    def sidecar(self, key: str, path: str) -> str:
        """The covers and pins of the picture at this path. Others than GMs get covers only as pixels."""
        if not (self.seat.is_gm and key in self.stored_pictures):
            return ""
        imported = self.pictures[path].sidecar if path in self.pictures else ""
        return sidecars.sidecar_of(self.stored_pictures[key], path, self.seat, self.paths, imported)

    def _file(self, key: str) -> str:
        """The start of the address of a picture's file."""
        if key in self._picture_paths:
            return f"]({quote(self._picture_paths[key])}"
        self.uploaded.add(key)
        return f"](pictures/{key}.webp"

    def _with_pictures_found(self, note: Note, body: str) -> str:
        """Name by its whole path each picture that a moved note named by the way from its old folder."""

        def to_file(slot: Slot) -> Slot:
            path = self._picture_paths.get(note.pictures.get(slot.target))
            is_lost = path and not Paths([path]).named(slot.target.partition("#")[0], note.path)
            return slot._replace(target=path) if path and is_lost else slot

        return rewritten(body, to_file)

    def _relinked(self, note: Note, body: str, imported: str) -> str:
        """Rewrite the links that lead to a note here, and would not in Obsidian, which knows only files.

        Those that came from the vault stay as they are, unless what they name has been renamed.
        """
        renamed = set(renames_in(note.campaign_id, "note", [note.key]).values_list("name", flat=True))
        if body == imported and not renamed:
            return body
        theirs = {
            slot.target for slot in references(imported) if name_in(slot.target, note.folder) not in renamed
        }
        leads = leads_in(note, [slot for slot in references(body) if slot.target not in theirs], self.seat)

        def to_file(slot: Slot) -> Slot:
            lead = leads.get(slot)
            if not (lead and lead.name and lead.thing and (name := self._names.get(lead.thing.key))):
                return slot
            written = target_in(slot.target).name
            found = self._files.named(written, self.paths[note.key])
            if written == name or found == [name] or (slot.target in imported and found[:1] == [name]):
                return slot
            reads_the_same = slot.kind == "embed" or lead.name == name
            words = lead.other_words or ("" if reads_the_same else lead.words)
            return slot._replace(target=f"{name}#{lead.within}" if lead.within else name, words=words)

        return rewritten(body, to_file) if leads else body


def exported(export: Export) -> Iterator[bytes]:
    """The zip of an export's notes and pictures, a chunk at a time."""
    unsent = Unsent()
    seat = export.seat
    keys = list(export.paths)
    with ZipFile(unsent, "w") as zipped:
        for start in range(0, len(keys), _NOTES_AT_ONCE):
            notes = Note.objects.visible_to(seat).filter(key__in=keys[start : start + _NOTES_AT_ONCE])
            for note in sorted(notes, key=lambda note: note.pk):
                zipped.writestr(undated(export.paths[note.key]), export.file_of(note), ZIP_DEFLATED)
                yield unsent.take()
        imported = export.imported_pictures()
        for path, original in imported.items():
            zipped.writestr(undated(path), bytes_of(original))
            yield unsent.take()
        yield from zip_pictures(zipped, unsent, seat, export.uploaded)
        files = {path: original.picture for path, original in imported.items()}
        for path, key in (files | {f"pictures/{key}.webp": key for key in sorted(export.uploaded)}).items():
            if sidecar := export.sidecar(key, path):
                zipped.writestr(undated(path + sidecars.ENDING), sidecar, ZIP_DEFLATED)
    yield unsent.take()
