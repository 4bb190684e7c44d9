"""Struck words leave a note and its earlier versions too. An entry holds just the lines that it added."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from django.db.models import Q

from campaigns.kinds import Erased
from campaigns.log.format import GMS
from campaigns.log.pen import Pen, pen_for
from campaigns.models import Entry, Seat
from campaigns.services.campaigns import PAUSE_SECONDS
from common import db
from common.secret_blocks import eraser, without_secrets
from world import kinds
from world.models import Note, Version
from world.vault.kinds import NotesImported

Lines = dict[str, set[str]]
_READ_AT_ONCE = 50


def _lines(words: Mapping[str, str]) -> Lines:
    return {name: {line.strip() for line in words.get(name, "").split("\n")} - {""} for name in kinds.WORDS}


def _erase_from(row: Note | Version, struck: Lines, erase: Callable[[str], str]) -> None:
    left: dict[str, Any] = {
        "title": kinds.UNTITLED if row.title in struck["title"] else row.title,
        "text": erase(row.text),
    }
    for field in ("tags", "aliases") if isinstance(row, Note) else ():
        left[field] = [name for name in getattr(row, field) if name not in struck[field]]
    if changed := {field: value for field, value in left.items() if value != getattr(row, field)}:
        db.update(row, **changed)


def _erase(pen: Pen, note: Note, struck: Lines) -> None:
    erase = eraser(struck["text"])
    for version in note.versions.all():
        _erase_from(version, struck, erase)
    text, seen = note.text, (note.title, without_secrets(note.text), note.tags, note.aliases)
    _erase_from(note, struck, erase)
    shows = seen != (note.title, without_secrets(note.text), note.tags, note.aliases)
    if shows or text != note.text:
        for audience in (note.audiences if shows and not note.removed else []) or [GMS]:
            pen.append(Erased(parts=["notes"]), audience=audience)


def follow_strike(pen: Pen, entry: Entry, words: Mapping[str, str], **signal: Any) -> None:
    if isinstance(entry.facts, kinds.AboutNote):
        for note in pen.campaign.notes.filter(key=entry.facts.note):
            _erase(pen, note, _lines(words))


def erase_writing(seat: Seat, *, after: int = 0) -> None:
    """For someone who deletes their account, before their entries are struck. A note to a transaction.

    What they wrote as a GM stays where it stands now, because the campaign goes on using it.
    """
    written: dict[tuple[str, bool], Lines] = defaultdict(lambda: _lines({}))
    for entry in _writing_of(seat, max(after, seat.since)):
        gathered = written[entry.facts_as(kinds.AboutNote).note, entry.audience == seat.key]
        for name, lines in _lines(entry.words).items():
            gathered[name] |= lines
    for key, text in _imported_by(seat, max(after, seat.since)):
        written[key, False]["text"] |= _lines({"text": text})["text"]
    for (key, as_player), struck in written.items():
        with db.atomic():
            pen = pen_for(seat)
            for note in pen.campaign.notes.filter(key=key):
                standing = _lines({} if as_player or note.removed else note.words)
                _erase(pen, note, {name: struck[name] - standing[name] for name in struck})
        time.sleep(0 if after else PAUSE_SECONDS)


def _imported_by(seat: Seat, after: int) -> Iterable[tuple[str, str]]:
    """The key and the oldest kept text of each imported note that has since been changed or removed."""
    if seat.campaign.entries.filter(seat=seat.key, kind=NotesImported.kind, seq__gt=after).exists():
        notes = seat.campaign.notes.filter(Q(removed=True) | Q(versions__isnull=False), importer=seat.key)
        for key in set(notes.values_list("key", flat=True)):
            note = seat.campaign.notes.get(key=key)
            yield key, (note.versions.order_by("pk").first() or note).text


def _writing_of(seat: Seat, after: int) -> Iterable[Entry]:
    writing = [kinds.NoteAdded.kind, kinds.NoteEdited.kind]
    theirs = Entry.objects.filter(campaign_id=seat.campaign_id, seat=seat.key, kind__in=writing).order_by(
        "seq"
    )
    while batch := list(theirs.filter(seq__gt=after)[:_READ_AT_ONCE]):
        yield from batch
        after = batch[-1].seq
