import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.db.models import Q, QuerySet

from campaigns import gate
from campaigns.log.amend import strike_in_bulk
from campaigns.log.append import now
from campaigns.log.format import GMS, TABLE
from campaigns.log.lookups import fact_is
from campaigns.log.pen import Pen
from campaigns.models import Campaign, Entry, Role, Seat
from common import db, text
from common.errors import Conflict, Forbidden, Missing, Refused
from common.secret_blocks import keeping_secrets, without_secrets
from common.text import Edit
from world import checking, kinds
from world.checking import Audience
from world.front_matter import fields_after
from world.index import follow_show
from world.models import Note, Version

# The GMs' and each player's are counted apart, so that no refusal tells of hidden notes.
MAX_NOTES = 2000
MAX_OWN_NOTES = 200
MAX_VERSIONS = 50
_WRITING = (kinds.NoteAdded.kind, kinds.NoteEdited.kind)
_TAKING_BACK = (kinds.NoteWithdrawn.kind, kinds.NoteRemoved.kind)


def note_for(seat: Seat, key: str) -> Note:
    """The note with this key, if the seat can see it. Raises `Missing` otherwise."""
    if key.isalnum() and (note := Note.objects.visible_to(seat).filter(key=key).first()):
        return note
    raise Missing("There is no such note.")


def note_to_edit(seat: Seat, key: str) -> Note:
    """The note with this key, refusing unless the seat may change it."""
    note = note_for(seat, key)
    if not note.is_edited_by(seat):
        raise Forbidden("You can read this note, but not change it.")
    return note


def _require_keeper(seat: Seat, note: Note) -> None:
    """Refuse anyone but a GM or the player who started the note."""
    if not note.is_kept_by(seat):
        raise Forbidden("Only a GM, or the player who started this note, can do that.")


def _record(pen: Pen, facts: kinds.AboutNote, words: Mapping[str, str]) -> None:
    """Appends an entry with a note's words, which only the GMs and its writer see."""
    words = {name: written[: text.PAGE].strip() for name, written in words.items()}
    pen.append(facts, words=words, audience=GMS if pen.seat.is_gm else pen.seat.key)


def _others(pen: Pen, note: Note) -> list[str]:
    """The note's audiences, apart from the pen's own seat."""
    return [audience for audience in note.audiences if audience != pen.seat.key]


def _announce(
    pen: Pen, kind: type[kinds.NoteShared | kinds.NoteWithdrawn], note: Note, to: Iterable[str]
) -> None:
    """Log to each of these audiences that a note was shared or withdrawn."""
    for audience in to:
        pen.append(kind(note=note.key, seat=None if audience == TABLE else audience), audience=audience)


def check_room(campaign: Campaign, author: str = "", adding: int = 1) -> None:
    """Refuses if more notes would pass the limit for this player's notes, or for the GMs'."""
    most = MAX_OWN_NOTES if author else MAX_NOTES
    if campaign.notes.filter(author=author, removed=False).count() + adding > most:
        raise Refused(f"{'A player' if author else 'A campaign'} holds at most {most:,} notes.")


def blank_note(seat: Seat) -> Note:
    """An unsaved, unshared note, with the seat as its author unless that is a GM's."""
    return Note(campaign=seat.campaign, audience=GMS, author="" if seat.is_gm else seat.key)


def new_note(
    seat: Seat,
    *,
    title: str,
    body: str = "",
    audience: Audience = GMS,
    tags: Iterable[str] = (),
    aliases: Iterable[str] = (),
) -> Note:
    """Checks a new note's fields and returns it, not yet saved."""
    note = blank_note(seat)
    readers = checking.clean_readers(seat, note, audience)
    note.audience = readers["audience"]
    note.told = readers["told"]
    note.title = checking.clean_title(title)
    note.text = checking.admit(seat, note, body)
    note.tags = checking.clean_names(tags, field="tags")
    note.aliases = checking.clean_names(aliases, field="aliases")
    vars(note).update(fields_after("", note.text, vars(note)))
    note.add_finding_aids()
    return note


def add_note(
    pen: Pen,
    *,
    title: str,
    body: str = "",
    audience: Audience = GMS,
    tags: Iterable[str] = (),
    aliases: Iterable[str] = (),
) -> Note:
    """Saves and logs a new note. `audience` is the GMs, the table, or a list of seats' keys."""
    pen.require(Role.PLAYER)
    note = new_note(pen.seat, title=title, body=body, audience=audience, tags=tags, aliases=aliases)
    check_room(pen.campaign, note.author)
    note.save()
    gate.index(note)
    _record(pen, kinds.NoteAdded(note=note.key), note.words)
    _announce(pen, kinds.NoteShared, note, _others(pen, note))
    return note


def change_note(
    pen: Pen,
    *,
    key: str,
    title: str | None = None,
    body: str | None = None,
    tags: Sequence[str] | None = None,
    aliases: Sequence[str] | None = None,
    audience: Audience | None = None,
    was: Mapping[str, str] | None = None,
) -> Note:
    """Changes those of a note's fields that are given.

    `was` holds the fields as the writer first saw them, with commas between tags.
    """
    pen.require(Role.PLAYER)
    note = note_to_edit(pen.seat, key)
    was = was or {}
    changed: dict[str, Any] = {}
    if title is not None:
        title = checking.clean_title(title)
        if checking.is_change("title", was=was.get("title"), now=note.title, mine=title):
            changed["title"] = title
    for field, given in (("tags", tags), ("aliases", aliases)):
        if given is not None:
            names = checking.clean_names(given, field=field)
            standing = ", ".join(getattr(note, field))
            if checking.is_change(field, was=was.get(field), now=standing, mine=", ".join(names)):
                changed[field] = names
    if body is not None and (whole := _admitted(pen.seat, note, body, was.get("text"))) != note.text:
        changed = fields_after(note.text, whole, vars(note)) | changed | {"text": whole}
    # Whoever loses the note does not hear of the edit, and whoever gains it does not get the old text.
    if audience is not None and audience != TABLE:
        _set_readers(pen, note, audience)
    _write(pen, note, changed)
    if audience == TABLE:
        _set_readers(pen, note, audience)
    return note


def _admitted(seat: Seat, note: Note, body: str, was: str | None = None) -> str:
    """The note's whole text, once this seat's view of it has become `body`."""
    seen = note.text_for(seat)
    body = checking.admit(seat, note, Edit("text", body, was).merged_with(seen).value, before=seen)
    if body == seen:
        return note.text
    return body if seat.is_gm else keeping_secrets(note.text, body)


def _write(pen: Pen, note: Note, changed: dict[str, Any], *, own_words: bool = True) -> None:
    """Saves and logs a note's changed fields, and keeps its old title and text as a version."""
    if not changed:
        return
    secret = set(changed) == {"text"} and without_secrets(changed["text"]) == without_secrets(note.text)
    if changed.keys() & {"title", "text"}:
        keep_version(pen, note, title=note.title, text=note.text, secret=secret)
    old_words = note.words | {"text": note.text_for(pen.seat)}
    gate.update(note, **changed)
    new_words = note.words | {"text": note.text_for(pen.seat)}
    for field in changed:
        facts = kinds.NoteEdited.model_validate({"note": note.key, "field": field})
        _record(pen, facts, {field: _added(old_words[field], new_words[field])} if own_words else {})
    for audience in [] if secret else _others(pen, note):
        pen.append(kinds.NoteChanged(note=note.key), audience=audience)


def keep_version(pen: Pen, note: Note, *, title: str, text: str, secret: bool = False) -> None:
    """Keeps a title and a text among a note's earlier versions."""
    like = {"secret": secret, "shared": note.audience == TABLE}
    note.versions.create(seat=pen.seat.key, at=now(), title=title, text=text, **like)
    # Each sort apart, so that a version never goes because of one that its reader cannot see.
    if old := list(note.versions.filter(**like).order_by("-pk").values_list("pk", flat=True)[MAX_VERSIONS:]):
        note.versions.filter(pk__in=old).delete()


def _added(old: str, new: str) -> str:
    """The lines of `new` that are not in `old`, as one text."""
    had = set(old.split("\n")) - {""}
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line for line in new.split("\n") if line not in had)).strip()


def edit_note(pen: Pen, *, key: str, edit: Edit) -> None:
    """Changes one field of a note: its title, text or audience."""
    field = text.one_of(edit.field, ("title", "text", "audience"), field="field")
    given: dict[str, Any] = {"body" if field == "text" else field: edit.value}
    change_note(pen, key=key, **given, was=None if edit.was is None else {field: edit.was})


def version_for(seat: Seat, note: Note, key: str) -> Version:
    """The note's version with this key, if the seat can see it. Raises `Missing` otherwise."""
    if version := Version.objects.visible_to(seat, note).filter(key=key).first():
        return version
    raise Missing("That version is no longer kept.")


def restore_version(pen: Pen, *, key: str, version: str) -> None:
    """Puts back an earlier title and text. What they replace becomes a version too."""
    pen.require(Role.PLAYER)
    note = note_to_edit(pen.seat, key)
    old = version_for(pen.seat, note, version)
    fields = {"title": old.title, "text": _admitted(pen.seat, note, old.text_for(pen.seat))}
    changed = {field: value for field, value in fields.items() if value != getattr(note, field)}
    _write(pen, note, changed, own_words=False)


def _set_readers(pen: Pen, note: Note, audience: Audience) -> None:
    """Change who may read a note, and log it to those who gain or lose it."""
    readers = checking.clean_readers(pen.seat, note, audience)
    before = note.audiences
    if readers == {"audience": note.audience, "told": note.told}:
        return
    _require_keeper(pen.seat, note)
    db.update(note, **readers)
    if note.audience != TABLE:
        _withdraw(pen, note, [each for each in before if each not in note.audiences])
    else:
        gate.check_links(
            pen.seat,
            without_secrets(note.text),
            field="text",
            readers=checking.editors_of(note),
            as_note=True,
        )
    _announce(pen, kinds.NoteShared, note, [each for each in _others(pen, note) if each not in before])


def set_known(pen: Pen, *, key: str, seat: str, knows: bool) -> None:
    """Changes what one player knows, whatever another GM has meanwhile told the others."""
    pen.require(Role.GM)
    note = note_for(pen.seat, key)
    if note.audience == TABLE and knows:
        return
    told = set(note.told.split())
    if note.audience == TABLE:
        told = set(players_in(pen.campaign).values_list("key", flat=True))
    _set_readers(pen, note, sorted(told | {seat} if knows else told - {seat}))


def players_in(campaign: Campaign) -> QuerySet[Seat]:
    """The players' seats.

    Empty ones that hold a character count, since whoever takes one inherits what it knows.
    """
    seated = Q(user__isnull=False) | Q(characters__retired=False)
    return campaign.seats.filter(seated, role=Role.PLAYER).distinct().order_by("pk")


def show_note(pen: Pen, *, key: str) -> None:
    """Show a note to all who already know it, by an entry for each audience. Only a GM can."""
    pen.require(Role.GM)
    note = note_for(pen.seat, key)
    if not note.audiences:
        raise Conflict("Nobody knows this note yet. Tell someone first, or share it with everyone.")
    for audience in note.audiences:
        follow_show(pen.append(kinds.NoteShown(note=key), audience=audience), key)


def remove_note(pen: Pen, *, key: str) -> None:
    pen.require(Role.PLAYER)
    note = note_for(pen.seat, key)
    _require_keeper(pen.seat, note)
    db.update(note, removed=True)
    _record(pen, kinds.NoteRemoved(note=key), {"title": note.title})
    _withdraw(pen, note, _others(pen, note))


def removals_for(seat: Seat, key: str = "") -> dict[str, Entry]:
    """The entries from which this seat could put removed notes back, by note and newest first.

    A player can undo only their own. With a `key`, it is only that note's.
    """
    removals = seat.campaign.entries.filter(kind=kinds.NoteRemoved.kind)
    if key:
        removals = removals.filter(fact_is(kinds.NoteRemoved, "note", key))
    latest: dict[str, Entry] = {}
    for entry in removals.order_by("-seq"):
        latest.setdefault(entry.facts_as(kinds.NoteRemoved).note, entry)
    undoable = {note: entry for note, entry in latest.items() if seat.sees(entry.audience) and entry.words}
    removed = set(seat.campaign.notes.filter(removed=True).values_list("key", flat=True)) if undoable else ()
    return {note: entry for note, entry in undoable.items() if note in removed}


def removal_of(seat: Seat, key: str) -> Entry | None:
    """The entry that removed this note, if the seat may put the note back."""
    return removals_for(seat, key).get(key)


def restore_note(pen: Pen, *, key: str) -> None:
    pen.require(Role.PLAYER)
    if standing := Note.objects.visible_to(pen.seat).filter(key=key).first():
        _require_keeper(pen.seat, standing)
        return
    if removal_of(pen.seat, key) is None:
        raise Conflict("That note cannot be put back.")
    note = pen.campaign.notes.get(key=key)
    check_room(pen.campaign, note.author)
    db.update(note, removed=False)
    _record(pen, kinds.NoteRestored(note=key), {"title": note.title})
    _announce(pen, kinds.NoteShared, note, _others(pen, note))


def _withdraw(pen: Pen, note: Note, audiences: list[str]) -> None:
    """Log that these audiences have lost a note. If the table has, strike words that 1.0 logged openly."""
    _announce(pen, kinds.NoteWithdrawn, note, audiences)
    if TABLE in audiences:
        strike_withdrawn(pen.campaign, pen.seat)


def withdrawn_entries(campaign: Campaign) -> list[int]:
    """The seqs of the open entries that hold the words of notes since taken back.

    Version 1.0 logged a shared note's words openly.
    """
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


def strike_withdrawn(campaign: Campaign, seat: Seat | None = None) -> None:
    """Strike the words that 1.0 logged openly for notes since taken back. The caller holds the lock."""
    strike_in_bulk(campaign, seat, withdrawn_entries(campaign))
