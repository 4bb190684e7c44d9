"""Erasing struck words from a note and its earlier versions. An entry holds just the lines that it added."""

import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any

from campaigns import gate
from campaigns.kinds import Erased
from campaigns.log.amend import strike_in_bulk
from campaigns.log.append import now
from campaigns.log.format import GMS
from campaigns.log.pen import Pen, pen_for
from campaigns.log.reading import in_order
from campaigns.models import Entry, Seat
from campaigns.services.campaigns import PAUSE_SECONDS
from common import db
from common.authorship import Authorship, lines_of
from common.secret_blocks import eraser, without_secrets
from world import kinds
from world.models import Note, Version
from world.vault import originals
from world.vault.kinds import NotesImported

# For each of a note's fields, what is left of a value of it.
Erasers = Mapping[str, Callable[[str], str]]

_WRITING = (kinds.NoteAdded.kind, kinds.NoteEdited.kind)
# These hold the title, which their maker need not have written.
_NAMING = (kinds.NoteRemoved.kind, kinds.NoteRestored.kind)
# The writers of a note, as far as erasing one person's words tells them apart.
_AS_PLAYER = "player"
_AS_GM = "gm"
_OTHERS = ""
_TRIES = 3


def _erase_from(row: Note | Version, erase: Erasers) -> None:
    """Apply the erasers to a note or version, and save the fields that change."""
    left: dict[str, Any] = {
        "title": erase["title"](row.title) or kinds.UNTITLED,
        "text": erase["text"](row.text),
    }
    for field in ("tags", "aliases") if isinstance(row, Note) else ():
        left[field] = [name for name in getattr(row, field) if erase[field](name) == name]
    if changed := {field: value for field, value in left.items() if value != getattr(row, field)}:
        gate.update(row, **changed)


def _erase(pen: Pen, note: Note, erase: Erasers) -> None:
    """Apply the erasers to a note and its versions, and log it for those who would see a change."""
    for version in note.versions.all():
        _erase_from(version, erase)
    text = note.text
    seen = (note.title, without_secrets(note.text), note.tags, note.aliases)
    _erase_from(note, erase)
    originals.erase(note, erase)
    shows = seen != (note.title, without_secrets(note.text), note.tags, note.aliases)
    if shows or text != note.text:
        for audience in (note.audiences if shows and not note.removed else []) or [GMS]:
            pen.append(Erased(parts=["notes"]), audience=audience)


def follow_strike(pen: Pen, entry: Entry, words: Mapping[str, str], **signal: Any) -> None:
    """Erases a struck entry's words from the note that it is about."""
    if isinstance(entry.facts, kinds.AboutNote):
        for note in pen.campaign.notes.filter(key=entry.facts.note):
            _erase(pen, note, {name: eraser(set(lines_of(words.get(name, "")))) for name in kinds.WORDS})


def erase_writing(seat: Seat) -> None:
    """Erases one person's words from every note, before their entries are struck. A note to a transaction.

    What they wrote as a GM stays where it stands now, because the campaign goes on using it.
    """
    log = _NoteLog(seat)
    for key in log.notes_written_in():
        for tries_left in reversed(range(_TRIES)):
            done = _erase_writing_in(seat, key, log, insist=not tries_left)
            time.sleep(PAUSE_SECONDS)
            if done:
                break


def _erase_writing_in(seat: Seat, key: str, log: "_NoteLog", *, insist: bool) -> bool:
    """Erases one person's words from one note, and returns whether it did.

    It gives up if the note changes while the erasure is worked out, or with `insist` redoes that under the
    lock.
    """
    erasure = _Erasure(seat, seat.campaign.notes.get(key=key), log.about[key])
    with db.atomic():
        pen = pen_for(seat)
        note = pen.campaign.notes.get(key=key)
        log.catch_up()
        if (log.about[key], note.words) != (erasure.entries, erasure.words):
            if not insist:
                return False
            erasure = _Erasure(seat, note, log.about[key])
        _erase(pen, note, erasure.erasers)
        originals.erase_what_has_gone(note)
        strike_in_bulk(pen.campaign, pen.seat, erasure.quoted_in)
    return True


class _NoteLog:
    """The entries that hold each note's words."""

    def __init__(self, seat: Seat) -> None:
        self._seat = seat
        self._reached = dict.fromkeys((*_WRITING, *_NAMING), 0)
        self.about: dict[str, list[Entry]] = defaultdict(list)
        self.catch_up()

    def catch_up(self) -> None:
        """Read the note entries logged since the last call, and file them by note."""
        for kind, reached in self._reached.items():
            for batch in in_order(self._seat.campaign.entries.filter(kind=kind, seq__gt=reached)):
                self._reached[kind] = batch[-1].seq
                for entry in batch:
                    self.about[entry.facts_as(kinds.AboutNote).note].append(entry)

    def notes_written_in(self) -> list[str]:
        """The keys of the notes that this person wrote in. No entry holds the words of an imported one."""
        seat = self._seat
        notes = self._seat.campaign.notes
        keys = {key for key, entries in self.about.items() if any(map(seat.wrote, entries))}
        if seat.written().filter(kind=NotesImported.kind).exists():
            imported = notes.filter(importer=seat.key).values_list("key", flat=True)
            keys |= self.about.keys() & set(imported)
        return sorted(keys & set(notes.values_list("key", flat=True)))


class _Erasure:
    """What one note loses with one person's words. Working it out takes too long to do under the lock."""

    def __init__(self, seat: Seat, note: Note, entries: list[Entry]) -> None:
        self._seat = seat
        self._note = note
        self.entries = list(entries)
        self.words = note.words
        self._versions = list(note.versions.order_by("pk"))
        self.erasers = {field: self._eraser(field) for field in kinds.WORDS}
        # Someone who mends one word of a line has the whole line in their entry.
        self.quoted_in = [
            entry.seq
            for entry in entries
            if not seat.wrote(entry)
            and any(self.erasers[field](words) != words for field, words in entry.words.items())
        ]

    def _eraser(self, field: str) -> Callable[[str], str]:
        """Make the function that removes this seat's erasable writing from one field's texts."""
        present = self.words[field]
        kept = [*(getattr(version, field) for version in self._versions if hasattr(version, field)), present]
        authorship = Authorship(kept, self._added(field, kept))
        # A GM's words are spared as they now stand, and erased from the lines that have since gone.
        standing = set() if self._note.removed else set(lines_of(present))

        def goes(writer: str, line: str) -> bool:
            """Whether to erase it: the seat wrote it as a player, or as a GM in a line no longer standing."""
            return writer == _AS_PLAYER or (writer == _AS_GM and line not in standing)

        left = {text: authorship.without(goes, text) for text in kept}
        return lambda text: left[text] if text in left else authorship.without(goes, text)

    def _added(self, field: str, kept: list[str]) -> list[tuple[str, str]]:
        """Each writer with their lines, oldest first. The versions tell of those that no entry holds."""
        written = sorted((each for each in self.entries if each.kind in _WRITING), key=lambda each: each.seq)
        added = [(entry.at, self._writer_of(entry), entry.words.get(field, "")) for entry in written]
        logged = {line for _, _, text in added for line in lines_of(text)}
        edits = [(version.at, version.seat) for version in self._versions] if kept[1:] else []
        oldest = (edits[0][0] if edits else now(), self._note.importer)
        for (at, seat), text in zip([oldest, *edits], kept, strict=True):
            unlogged = "\n".join(line for line in lines_of(text) if line not in logged)
            added.append((at, self._writer_in(seat), unlogged))
        return [(writer, text) for _, writer, text in sorted(added, key=lambda each: each[0])]

    def _writer_of(self, entry: Entry) -> str:
        """Classify an entry's writer: this seat as a player, this seat as a GM, or someone else."""
        if not self._seat.wrote(entry):
            return _OTHERS
        return _AS_PLAYER if entry.audience == self._seat.key else _AS_GM

    def _writer_in(self, seat: str) -> str:
        """Classify a writer by seat key: this seat as a player, this seat as a GM, or someone else."""
        if seat != self._seat.key:
            return _OTHERS
        return _AS_PLAYER if self._note.author and not self._seat.is_gm else _AS_GM
