"""Erasing struck words from a note and its earlier versions. An entry holds just the lines that it added."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from copy import copy
from functools import cache, partial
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
from common.text import PAGE
from world import additions, index, kinds
from world.models import Note
from world.vault import originals
from world.vault.kinds import NotesImported
from world.versions import History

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


def _erase_from(note: Note, erase: Erasers) -> None:
    """Apply the erasers to a note, and save the fields that change."""
    left: dict[str, Any] = {
        "title": erase["title"](note.title) or kinds.UNTITLED,
        "text": erase["text"](note.text),
    }
    for field in ("tags", "aliases"):
        left[field] = [name for name in getattr(note, field) if erase[field](name) == name]
    if changed := {field: value for field, value in left.items() if value != getattr(note, field)}:
        gate.update(note, **changed)


def _erase(pen: Pen, note: Note, erase: Erasers) -> None:
    """Apply the erasers to a note and its versions, and log it for those who would see a change."""
    History(note).rewrite(lambda title: erase["title"](title) or kinds.UNTITLED, erase["text"])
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
            erase = partial(_struck_erasers, note, entry.seq, words)
            erasers = pen.without_lock(("strike", entry.seq), erase) if note.length > PAGE else erase()
            note.overflows.filter(seq=entry.seq).delete()
            _erase(pen, note, erasers)


def _struck_erasers(note: Note, seq: int, words: Mapping[str, str]) -> Erasers:
    """The erasers of one entry's lines. The text's has been tried, and so is quick under the lock."""
    struck = {name: set(lines_of(words.get(name, ""))) for name in kinds.WORDS}
    passages = [text.rstrip("\n") for text in note.passages.values_list("text", flat=True)]
    struck["text"].update(*additions.overflowed(note, [seq], [note.text, *passages]).values())
    erasers = {name: cache(eraser(lines)) for name, lines in struck.items()}
    for passage in passages:
        erasers["text"](passage)
    _rehearse(note, erasers)
    return erasers


def _rehearse(note: Note, erase: Erasers) -> None:
    """Read what will be left of a note's text, so that it is remembered once the lock is taken."""
    draft = copy(note)
    draft.text = erase["text"](note.text)
    draft.add_finding_aids()
    index.rehearse(draft, note.text)
    without_secrets(note.text)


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
        own = [entry.seq for entry in erasure.entries if seat.wrote(entry)]
        note.overflows.filter(seq__in=[*own, *erasure.quoted_in]).delete()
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
        self._history = History(note)
        texts = [note.text, *self._history.passages.values()]
        self._overflowed = additions.overflowed(note, [entry.seq for entry in entries], texts)
        self.erasers = {field: self._eraser(field) for field in kinds.WORDS}
        _rehearse(note, self.erasers)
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
        authorship = Authorship(self._kept(field), self._added(field))
        # A GM's words are spared as they now stand, and erased from the lines that have since gone.
        standing = set() if self._note.removed else set(lines_of(present))

        def goes(writer: str, line: str) -> bool:
            """Whether to erase it: the seat wrote it as a player, or as a GM in a line no longer standing."""
            return writer == _AS_PLAYER or (writer == _AS_GM and line not in standing)

        passages = [each.rstrip("\n") for each in self._history.passages.values() if field == "text"]
        left = {text: authorship.without(goes, text) for text in [present, *passages]}
        return lambda text: left[text] if text in left else authorship.without(goes, text)

    def _kept(self, field: str) -> Iterator[str]:
        """Yield a field's text at each time that is still known, oldest first."""
        if field == "title":
            yield from (version.title for version in self._history.versions)
        elif field == "text":
            yield from self._history.texts()
        yield self.words[field]

    def _lines_of(self, entry: Entry, field: str) -> str:
        """The lines that an entry added to a field, with any that it had no room for."""
        more = self._overflowed.get(entry.seq, []) if field == "text" else []
        return "\n".join([entry.words.get(field, ""), *more])

    def _added(self, field: str) -> list[tuple[str, str]]:
        """Each writer with their lines, oldest first. The versions tell of those that no entry holds."""
        written = sorted((each for each in self.entries if each.kind in _WRITING), key=lambda each: each.seq)
        added = [(entry.at, self._writer_of(entry), self._lines_of(entry, field)) for entry in written]
        known = {line for _, _, text in added for line in lines_of(text)}
        versions = self._history.versions if field in ("title", "text") else []
        edits = [(version.at, version.seat) for version in versions]
        oldest = (edits[0][0] if edits else now(), self._note.importer)
        for (at, seat), text in zip([oldest, *edits], self._kept(field), strict=True):
            unlogged = [line for line in lines_of(text) if line not in known]
            known.update(unlogged)
            added.append((at, self._writer_in(seat), "\n".join(unlogged)))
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
