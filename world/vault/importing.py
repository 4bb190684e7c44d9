"""Saving a vault without holding up anyone's rolls.

All that is new is saved bit by bit in a campaign that nobody can reach, and then moved in at once. Each note
that was here already then changes together with its file, so importing again finishes what a stop left.
"""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from functools import partial
from typing import Any

from campaigns import gate
from campaigns.access import Person
from campaigns.leftovers import keep_alive
from campaigns.log.append import now
from campaigns.log.format import GMS
from campaigns.log.pen import Pen, write, writing
from campaigns.models import Campaign, Role
from campaigns.pictures import services as pictures
from campaigns.pictures.models import Picture
from campaigns.pictures.places import add_uses
from campaigns.services.campaigns import PAUSE_SECONDS, delete_in_batches, purge
from common import db
from common.errors import Conflict, Refused
from common.jobs.running import progress, stage
from common.pictures import read_sizes
from world import index, services, versions
from world.excerpts import excerpts_of
from world.front_matter import read_front
from world.models import Excerpt, Link, Note
from world.pictures import EXPORTED, PictureFiles, changed_fields, follow_text, picture_fields
from world.threads.listing import threads_of
from world.threads.models import Thread
from world.vault import sidecars
from world.vault.exporting import with_own_fields
from world.vault.kinds import NotesImported
from world.vault.models import Original, Piece
from world.vault.originals import in_pieces
from world.vault.paths import composed, exported_paths, title_of
from world.vault.planning import Fate, Step, Vault
from world.vault.reading import Remark

# A GM's choices: to keep what the campaign has, or to follow the vault.
MINE = "mine"
VAULT = "vault"
# What one short transaction can write.
_NOTES_AT_ONCE = 25
_CHARACTERS_AT_ONCE = 200_000
_LINKS_AT_ONCE = 400


def import_vault(user: Person, vault: Vault, choices: Mapping[str, str] | None = None) -> list[Step]:
    """Save a vault in its seat's campaign, and return the steps that were taken.

    `choices` has `MINE` or `VAULT` by the key of a step, or of an original that is gone. What needs one and
    has none stays as it is, and a note among those joins `vault.left_out`.
    """
    return _Import(user, vault, choices or {}).run()


def _fields(text: str, path: str) -> dict[str, Any]:
    """The title, tags and aliases of a note that has this text in this file."""
    front = read_front(text)
    return {"title": front.title or title_of(path), "tags": front.tags, "aliases": front.aliases}


def _rehearse(step: Step) -> None:
    """Read the texts of a note that moves or clashes, so that they are remembered once the lock is taken."""
    if step.note and (step.fate is Fate.CLASH or step.note.path != composed(step.file.path)):
        draft = copy(step.note)
        draft.path = composed(step.file.path)
        draft.add_finding_aids()
        index.rehearse(draft)
        versions.rehearse(draft.text, step.file.text)


class _Import:
    def __init__(self, user: Person, vault: Vault, choices: Mapping[str, str]) -> None:
        self._user = user
        self._vault = vault
        self._choices = choices
        self._campaign = vault.seat.campaign
        # Marked as an unfinished archive is, so that what a crash leaves is cleared in the same way.
        self._holder = Campaign(deleting=True, at=now())
        self._originals: dict[Step, Original] = {}
        # These go straight into the campaign, where they mean nothing until their notes are there.
        self._stored: list[Picture] = []
        self._linking: list[str] = []

    def run(self) -> list[Step]:
        vault = self._vault
        steps = [step for step in vault.notes if step.fate is not Fate.SAME and self._is_settled(step)]
        new = [step for step in steps if step.fate in (Fate.NEW, Fate.REMOVED)]
        again = [step for step in steps if step.fate not in (Fate.NEW, Fate.REMOVED)]
        shown = [step for step in vault.pictures if step.fate is not Fate.SAME]
        pinned = [step for step in shown if vault.has_new_sidecar(step.file, step.original)]
        gone = [each for each in vault.gone if self._choices.get(each.key) == VAULT]
        if not (steps or shown or gone):
            return []
        with db.atomic():
            self._holder.save()
        # A picture takes about as long as a hundred notes.
        work = len(steps) + 100 * len(shown) or 1
        pictures_end = 20 + 80 * 100 * len(shown) // work
        new_end = pictures_end + 80 * len(new) // work
        try:
            with self._undone_on_failure():
                with stage(20, pictures_end):
                    self._hold_pictures(shown)
                with stage(pictures_end, new_end):
                    self._hold_notes(new)
                for step in again:
                    self._hold_file(step, note=step.note)
                self._move_in(new + shown, notes=len(steps))
            with stage(new_end, 100):
                changed = self._change_notes(again)
            self._pin(pinned)
            self._remove(gone)
            removed = {each.picture for each in gone if each.picture}
            if shown or removed or any(step.fate is Fate.MOVED for step in changed):
                self._follow_pictures(removed)
        finally:
            purge(self._holder)
        return new + changed + shown

    def _is_settled(self, step: Step) -> bool:
        """Whether a note's step can be taken. One that cannot is named among what is left out."""
        choice = self._choices.get(step.key)
        if step.fate is Fate.CLASH and choice not in (MINE, VAULT):
            self._leave_out(step, "It differs from the note here, and nobody chose between them.")
        elif step.fate is Fate.REMOVED and choice != VAULT:
            self._leave_out(step, "Its note was removed here.")
        else:
            return True
        return False

    def _leave_out(self, step: Step, reason: str) -> None:
        self._vault.left_out.append(Remark(step.file.path, reason))

    @contextmanager
    def _undone_on_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            for picture in self._stored:
                pictures.discard(picture)
            delete_in_batches(self._campaign.links.filter(kind="note", source__in=self._linking))
            raise

    @contextmanager
    def _briefly(self) -> Iterator[None]:
        """One short transaction, after which any waiting roll goes first."""
        with db.atomic():
            keep_alive(self._holder)
            yield
        time.sleep(PAUSE_SECONDS)

    @contextmanager
    def _writing(self) -> Iterator[Pen]:
        with self._briefly(), writing(self._user, self._campaign.key, Role.GM) as pen:
            yield pen

    def _original(self, step: Step, pieces: list[bytes], **more: Any) -> Original:
        """Make the unsaved original of a step's file."""
        vault = step.original.vault if step.original else self._vault.matching.vault
        about = {"path": step.file.path, "digest": step.file.digest, "size": sum(map(len, pieces))}
        self._originals[step] = Original(campaign=self._holder, vault=vault, **about, **more)
        return self._originals[step]

    def _hold_file(self, step: Step, **more: Any) -> None:
        pieces = in_pieces(self._vault.zipped.read(step.file))
        original = self._original(step, pieces, **more)
        for piece in pieces:
            with self._briefly():
                original.save()
                original.pieces.create(data=piece)

    def _hold_pictures(self, steps: list[Step]) -> None:
        for done, step in enumerate(steps):
            progress(done, len(steps))
            earlier = step.original
            picture = earlier.picture if earlier and earlier.digest == step.file.digest else self._store(step)
            self._cover(step, picture)
            self._hold_file(step, picture=picture, sidecar=step.file.sidecar_text)

    def _cover(self, step: Step, picture: str) -> None:
        """Cover a picture before any note shows it: as its sidecar says, or like the one that it replaces."""
        here = self._campaign.pictures
        replaced = here.filter(key=step.original and step.original.picture)
        marks = replaced.values("cover_data", "lifted_data", "pin_data").first()
        with db.atomic():
            if self._vault.has_new_sidecar(step.file, step.original):
                covers = sidecars.covers_in(step.file.sidecar_text)
                here.filter(key=picture).update(cover_data=covers, lifted_data=[])
            elif marks:
                here.filter(key=picture).update(**marks)

    def _pin(self, steps: list[Step]) -> None:
        """Pin the pictures that have new sidecars, now that the notes are there."""
        seat = self._vault.seat
        notes = exported_paths(seat) if steps else {}
        for step in steps:
            pins = sidecars.pins_in(step.file.sidecar_text, step.file.path, seat, notes)
            with db.atomic():
                self._campaign.pictures.filter(key=self._originals[step].picture).update(pin_data=pins)

    def _store(self, step: Step) -> str:
        """Store a picture as pages show it, and return its key, or nothing if it cannot be read."""
        data = self._vault.zipped.read(step.file)
        try:
            sizes = read_sizes(data)
        except Refused as refusal:
            if all(each.path != step.file.path for each in self._vault.unshown):
                self._vault.unshown.append(Remark(step.file.path, refusal.message))
            return ""
        # One that was exported from another campaign keeps its key, which is its name.
        ours = EXPORTED.fullmatch(step.file.path)
        key = ours[1] if ours and not self._campaign.pictures.filter(key=ours[1]).exists() else ""
        self._stored.append(pictures.store(self._campaign, sizes, key=key))
        return self._stored[-1].key

    def _hold_notes(self, steps: list[Step]) -> None:
        """Make the new notes, and save them a few at a time."""
        matching = self._vault.matching
        originals = [each for each in (*matching.originals, *self._originals.values()) if each.picture]
        files = PictureFiles({each.path: each.picture for each in originals})
        own = {each.picture for each in originals if each.vault == matching.vault}
        own -= {
            step.original.picture
            for step in self._vault.pictures
            if step.original and step.original.digest != step.file.digest
        }
        batch: dict[Step, Note] = {}
        links: list[Link] = []
        for done, step in enumerate(steps, 1):
            progress(done, len(steps))
            note = batch[step] = self._new_note(step)
            vars(note).update(picture_fields(note, files, own))
            links += index.links_of(note)
            is_long = sum(len(each.text) for each in batch.values()) > _CHARACTERS_AT_ONCE
            if is_long or len(batch) == _NOTES_AT_ONCE or done == len(steps):
                self._save(batch, links)
                batch = {}
                links = []

    def _new_note(self, step: Step) -> Note:
        file = step.file
        note = services.blank_note(self._vault.seat)
        vars(note).update(_fields(file.text, file.path), text=file.text, path=composed(file.path))
        note.importer = self._vault.seat.key
        note.add_finding_aids()
        return note

    def _save(self, notes: dict[Step, Note], links: list[Link]) -> None:
        """Save some new notes, with their files and links."""
        pieces = {step: in_pieces(self._vault.zipped.read(step.file)) for step in notes}
        for note in notes.values():
            note.campaign = self._holder
        with self._briefly():
            Note.objects.bulk_create(notes.values())
            add_uses(list(notes.values()), campaign_id=self._campaign.pk)
        with self._briefly():
            Original.objects.bulk_create(
                self._original(step, pieces[step], note=notes[step]) for step in notes
            )
            Piece.objects.bulk_create(
                Piece(original=self._originals[step], data=data) for step in notes for data in pieces[step]
            )
        excerpts = [excerpt for note in notes.values() for excerpt in excerpts_of(note)]
        threads = [thread for note in notes.values() for thread in threads_of(note)]
        with self._briefly():
            Excerpt.objects.bulk_create(excerpts)
            Thread.objects.bulk_create(threads)
        self._linking += [note.key for note in notes.values()]
        for start in range(0, len(links), _LINKS_AT_ONCE):
            with self._briefly():
                Link.objects.bulk_create(links[start : start + _LINKS_AT_ONCE])

    def _swap_files(self, steps: list[Step]) -> None:
        """Move these steps' files into the campaign, and those that they follow out of it."""
        earlier = [step.original.pk for step in steps if step.original]
        Original.objects.filter(pk__in=earlier).update(campaign=self._holder)
        later = [self._originals[step].pk for step in steps]
        Original.objects.filter(pk__in=later).update(campaign=self._campaign)

    def _move_in(self, steps: list[Step], *, notes: int) -> None:
        """Move all that is new into the campaign, in one transaction."""
        with self._writing() as pen:
            planned_from = {each.pk for each in self._vault.matching.originals}
            if planned_from != set(pen.campaign.originals.values_list("pk", flat=True)):
                raise Conflict("Another import changed the notes here meanwhile. Try again.")
            services.check_room(pen.campaign, adding=self._holder.notes.count())
            self._holder.notes.update(campaign=pen.campaign)
            self._swap_files(steps)
            if steps:
                pictures.check_room(pen.campaign)
            pen.append(NotesImported(notes=notes), audience=GMS)

    def _change_notes(self, steps: list[Step]) -> list[Step]:
        """Change the notes that were here already, and return the steps of those that were changed."""
        changed = []
        for done, step in enumerate(steps):
            progress(done, len(steps))
            _rehearse(step)
            try:
                write(self._user, self._campaign.key, partial(self._change, step), role=Role.GM)
                changed.append(step)
            except Refused as refusal:
                self._leave_out(step, refusal.message)
            time.sleep(PAUSE_SECONDS)
        return changed

    def _change(self, step: Step, pen: Pen) -> None:
        """Give a note its new file and text. Whichever text loses a clash stays as a version."""
        keep_alive(self._holder)
        file = step.file
        note = Note.objects.visible_to(pen.seat).filter(key=step.key).first()
        if not (note and step.note and note.words == step.note.words):
            raise Conflict("Its note was changed here during the import. Import it again.")
        here = with_own_fields(note, note.text, step.original.path if step.original else file.path)
        self._swap_files([step])
        if not step.original or composed(step.original.path) != composed(file.path):
            gate.update(note, path=composed(file.path))
        if step.fate is Fate.CLASH and self._choices[step.key] == MINE:
            title = _fields(file.text, file.path)["title"]
            versions.keep(pen.seat, note, title=title, text=file.text, instead=note.text)
            return
        text = file.text if step.fate is Fate.CLASH else step.merged
        services.change_note(
            pen, key=note.key, body=None if text == here else text, **_fields(text, file.path)
        )

    def _remove(self, originals: list[Original]) -> None:
        """Remove the notes and pictures that the vault no longer has."""
        for original in originals:
            with self._writing() as pen:
                for key in (
                    Note.objects.visible_to(pen.seat).filter(originals=original).values_list("key", flat=True)
                ):
                    services.remove_note(pen, key=key)
                if not original.note_id:
                    Original.objects.filter(pk=original.pk).update(campaign=self._holder)

    def _follow_pictures(self, removed: set[str]) -> None:
        """Bring notes up to date with the pictures that have come, changed, moved or been removed."""
        files = PictureFiles.of(self._campaign.pk, removed)
        notes = self._campaign.notes.filter(author="")
        for key in set(notes.values_list("key", flat=True)) - set(() if removed else self._linking):
            if changed_fields(notes.get(key=key), files):
                with self._writing():
                    follow_text(notes.get(key=key), files)
