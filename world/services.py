from collections import defaultdict

from django.db.models import Q
from django.shortcuts import get_object_or_404

from campaigns.log.amend import strike_in_bulk
from campaigns.log.format import GMS, TABLE
from campaigns.log.pen import Pen
from campaigns.models import Campaign, Entry, Role, Seat
from common import db, text
from common.errors import Conflict, Refused
from common.text import Edit
from world import kinds
from world.models import Note

MAX_NOTES = 1000
_WRITING = (kinds.NoteAdded.kind, kinds.NoteEdited.kind)
_TAKING_BACK = (kinds.NoteWithdrawn.kind, kinds.NoteRemoved.kind)


def clean_note_field(field: str, value: str) -> str:
    if text.one_of(field, ("title", "text", "audience"), field="field") == "audience":
        return text.one_of(value, (TABLE, GMS), field=field)
    if field == "title":
        return text.clean(value, field=field, required=True)
    return text.clean(value, field=field, limit=text.PAGE, multiline=True)


def _words(note: Note) -> dict[str, str]:
    return {"title": note.title, "text": note.text}


def _shelve(pen: Pen, note: Note, facts: kinds.AboutNote) -> None:
    if pen.campaign.notes.count() >= MAX_NOTES:
        raise Refused(f"A campaign holds at most {MAX_NOTES:,} notes.")
    note.campaign = pen.campaign
    note.save()
    pen.append(facts, words=_words(note), audience=GMS)
    if note.audience == TABLE:
        pen.append(kinds.NoteShared(note=note.key))


def add_note(pen: Pen, *, title: str, body: str, audience: str) -> Note:
    pen.require(Role.GM)
    given = {"title": title, "text": body, "audience": audience}
    note = Note(**{name: clean_note_field(name, value) for name, value in given.items()})
    _shelve(pen, note, kinds.NoteAdded(note=note.key))
    return note


def edit_note(pen: Pen, *, key: str, edit: Edit) -> None:
    pen.require(Role.GM)
    note = get_object_or_404(pen.campaign.notes, key=key)
    value = clean_note_field(edit.field, edit.value)
    if not text.is_change(getattr(note, edit.field), value, edit.was):
        return
    db.update(note, **{edit.field: value})
    if edit.field != "audience":
        facts = kinds.NoteEdited(note=key, field="title" if edit.field == "title" else "text")
        pen.append(facts, words={edit.field: value}, audience=GMS)
        if note.audience == TABLE:
            pen.append(kinds.NoteChanged(note=key))
    elif value == TABLE:
        pen.append(kinds.NoteShared(note=key))
    else:
        _withdraw(pen, note)


def remove_note(pen: Pen, *, key: str) -> None:
    pen.require(Role.GM)
    note = get_object_or_404(pen.campaign.notes, key=key)
    shared = note.audience == TABLE
    pen.append(kinds.NoteRemoved(note=key, shared=shared), words=_words(note), audience=GMS)
    if shared:
        _withdraw(pen, note)
    note.delete()


def removal_of(seat: Seat, key: str) -> Entry | None:
    """The entry from which this seat could put a removed note back."""
    removals = Entry.objects.visible_to(seat).filter(kind=kinds.NoteRemoved.kind, facts_text__contains=key)
    latest = removals.order_by("seq").last()
    return latest if latest and latest.words and latest.facts_as(kinds.NoteRemoved).note == key else None


def restore_note(pen: Pen, *, key: str) -> None:
    pen.require(Role.GM)
    if pen.campaign.notes.filter(key=key).exists():
        return
    removal = removal_of(pen.seat, key)
    if removal is None:
        raise Conflict("That note cannot be put back, because the log no longer holds its words.")
    audience = TABLE if removal.facts_as(kinds.NoteRemoved).shared else GMS
    _shelve(pen, Note(key=key, audience=audience, **removal.words), kinds.NoteRestored(note=key))


def _withdraw(pen: Pen, note: Note) -> None:
    pen.append(kinds.NoteWithdrawn(note=note.key))
    strike_withdrawn(pen.campaign, pen.seat)


def withdrawn_entries(campaign: Campaign) -> list[int]:
    """Version 1.0 logged a shared note's words openly. These hold those of notes since taken back."""
    found: list[int] = []
    still_open: dict[str, list[int]] = defaultdict(list)
    about_notes = campaign.entries.filter(kind__in=[*_WRITING, *_TAKING_BACK]).defer("words_text", "search")
    unstruck = Q(audience=TABLE, struck=None)
    for entry in about_notes.filter(unstruck | Q(kind__in=_TAKING_BACK)).order_by("seq"):
        note = entry.facts_as(kinds.AboutNote).note
        if entry.kind in _WRITING:
            still_open[note].append(entry.seq)
        else:
            found += still_open.pop(note, [])
    return found


def strike_withdrawn(campaign: Campaign, seat: Seat | None = None, **signal: object) -> None:
    """The caller holds the lock."""
    strike_in_bulk(campaign, seat, withdrawn_entries(campaign))
