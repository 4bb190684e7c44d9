from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from typing import Any

from django.db.models import Q, QuerySet, Sum

from campaigns import gate
from campaigns.log.format import GMS, TABLE
from campaigns.log.lookups import fact_is
from campaigns.log.pen import Pen
from campaigns.models import Campaign, Entry, Role, Seat
from common import db, text
from common.errors import Conflict, Forbidden, Missing, Refused
from common.secret_blocks import keeping_secrets, without_secrets
from common.text import Edit
from world import additions, checking, index, kinds, splicing, versions
from world.checking import Audience
from world.front_matter import fields_after
from world.models import Note, Version
from world.threads.news import known_to_the_table, news_since
from world.withdrawn import strike_withdrawn

# The GMs' and each player's are counted apart, so that no refusal tells of hidden notes.
MAX_NOTES = 2000
MAX_OWN_NOTES = 200
# With those of removed notes, which are kept. A player's leave out any secrets.
MAX_CHARACTERS = 100_000_000
MAX_OWN_CHARACTERS = 5_000_000
# So many characters are read under the lock.
_QUICK = 10_000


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


def _record(pen: Pen, note: Note, facts: kinds.AboutNote, words: Mapping[str, str]) -> None:
    """Appends an entry with a note's words, which only the GMs and its writer see."""
    held = {name: written[: text.PAGE].strip() for name, written in words.items()}
    entry = pen.append(facts, words=held, audience=GMS if pen.seat.is_gm else pen.seat.key)
    additions.record_overflow(note, entry, words.get("text", ""))


def _others(pen: Pen, note: Note) -> list[str]:
    """The note's audiences, apart from the pen's own seat."""
    return [audience for audience in note.audiences if audience != pen.seat.key]


def _announce(
    pen: Pen, kind: type[kinds.NoteShared | kinds.NoteWithdrawn], note: Note, to: Iterable[str]
) -> None:
    """Log to each of these audiences that a note was shared or withdrawn."""
    for audience in to:
        threads = news_since({}, note) if kind is kinds.NoteShared else {}
        facts = kind(note=note.key, seat=None if audience == TABLE else audience, **threads)
        pen.append(facts, audience=audience)


def check_room(campaign: Campaign, author: str = "", adding: int = 1, characters: int = 0) -> None:
    """Refuses if more notes, or more characters in them, would pass this player's limit, or the GMs'."""
    holder = "A player" if author else "A campaign"
    notes = campaign.notes.filter(author=author)
    most = MAX_OWN_NOTES if author else MAX_NOTES
    if adding > 0 and notes.filter(removed=False).count() + adding > most:
        raise Refused(f"{holder} holds at most {most:,} notes.")
    most = MAX_OWN_CHARACTERS if author else MAX_CHARACTERS
    total = Sum("open_length" if author else "length", default=0)
    if characters > 0 and notes.aggregate(total=total)["total"] + characters > most:
        message = f"{holder}’s notes hold at most {most:,} characters in all, counting removed ones."
        raise Refused(message, field="text")


def _counted(note: Note, written: str) -> int:
    """How many characters of a text count toward the limit for this note's writers."""
    return len(without_secrets(written) if note.author else written)


def _path_in(seat: Seat, note: Note, folder: str, title: str) -> str:
    """A note's path in another folder, refusing unless both the seat and the note are a GM's."""
    if note.author or not seat.is_gm:
        raise Forbidden("Only a GM’s note can be put in a folder.")
    return checking.clean_path(note, folder, title)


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
    folder: str = "",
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
    note.path = _path_in(seat, note, folder, note.title) if folder else ""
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
    folder: str = "",
) -> Note:
    """Saves and logs a new note. `audience` is the GMs, the table, or a list of seats' keys."""
    pen.require(Role.PLAYER)
    _rehearse(pen, blank_note(pen.seat), body)
    note = new_note(
        pen.seat, title=title, body=body, audience=audience, tags=tags, aliases=aliases, folder=folder
    )
    check_room(pen.campaign, note.author, characters=_counted(note, note.text))
    note.save()
    gate.index(note)
    _record(pen, note, kinds.NoteAdded(note=note.key), note.words)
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
    folder: str | None = None,
    was: Mapping[str, str] | None = None,
    at: str = "",
) -> Note:
    """Changes those of a note's fields that are given.

    `was` holds the fields as the writer first saw them, with commas between tags. With `at`, the body and
    the text that it was are only those of the section there.
    """
    pen.require(Role.PLAYER)
    note = note_to_edit(pen.seat, key)
    was = was or {}
    if (title, body, tags, folder) != (None,) * 4:
        _rehearse(pen, note, body, was.get("text"), at)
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
    if folder is not None and checking.is_change(
        "folder", was=was.get("folder"), now=note.folder, mine=folder
    ):
        changed["path"] = _path_in(pen.seat, note, folder, title or note.title)
    if body is not None and (whole := _admitted(pen.seat, note, body, was.get("text"), at)) != note.text:
        changed = fields_after(note.text, whole, vars(note)) | changed | {"text": whole}
    # Whoever loses the note does not hear of the edit, and whoever gains it does not get the old text.
    if audience is not None and audience != TABLE:
        _set_readers(pen, note, audience)
    _write(pen, note, changed)
    if audience == TABLE:
        _set_readers(pen, note, audience)
    return note


def _admitted(seat: Seat, note: Note, body: str, was: str | None = None, at: str = "") -> str:
    """The note's whole text, once this seat's view of it, or of the section `at` a place, is `body`."""
    seen = note.text_for(seat)
    two_writers = was is not None and versions.last_editor(seat, note) != seat.key
    body = checking.admit(seat, note, splicing.edited(seen, body, was, at, two_writers), before=seen)
    if body == seen:
        return note.text
    return body if seat.is_gm else keeping_secrets(note.text, body)


def _rehearse(pen: Pen, note: Note, body: str | None, was: str | None = None, at: str = "") -> None:
    """Read a long text as saving it will, but with no lock held, so that the results are remembered."""

    def rehearse() -> None:
        draft = copy(note)
        seen = note.text_for(pen.seat)
        # Whatever is wrong is refused by the save itself.
        with suppress(Refused):
            if body is not None:
                draft.text = _admitted(pen.seat, note, body, was, at)
                vars(draft).update(fields_after(note.text, draft.text, vars(note)))
            draft.add_finding_aids()
            index.rehearse(draft, note.text)
            additions.overflow_of(additions.added(draft.text_for(pen.seat), seen))
            versions.rehearse(note.text, draft.text)

    if len(note.text) + len(body or "") > _QUICK:
        pen.without_lock(("note", note.key if note.pk else ""), rehearse)


def _write(pen: Pen, note: Note, changed: dict[str, Any], *, own_words: bool = True) -> None:
    """Saves and logs a note's changed fields, and keeps its old title and text as a version."""
    if not changed:
        return
    new_text = changed.get("text", note.text)
    check_room(pen.campaign, note.author, 0, _counted(note, new_text) - _counted(note, note.text))
    # A folder is as hidden from the players as a secret is.
    secret = set(changed) <= {"text", "path"} and without_secrets(new_text) == without_secrets(note.text)
    if changed.keys() & {"title", "text"}:
        versions.keep(pen.seat, note, title=note.title, text=note.text, instead=new_text, secret=secret)
    old_words = note.words | {"text": note.text_for(pen.seat)}
    threads = known_to_the_table(note)
    gate.update(note, **changed)
    new_words = note.words | {"text": note.text_for(pen.seat)}
    for field in changed:
        facts = kinds.NoteEdited.model_validate({"note": note.key, "field": field})
        has_words = own_words and field in new_words
        _record(
            pen,
            note,
            facts,
            {field: additions.added(new_words[field], old_words[field])} if has_words else {},
        )
    for audience in [] if secret else _others(pen, note):
        pen.append(kinds.NoteChanged(note=note.key, **news_since(threads, note)), audience=audience)


def set_character(pen: Pen, note: Note, place: int, character: str) -> None:
    """Changes one character of a note's whole text. The caller has checked that the seat may."""
    changed = f"{note.text[:place]}{character}{note.text[place + 1 :]}"
    _rehearse(pen, note, changed if pen.seat.is_gm else None)
    _write(pen, note, {"text": changed})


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
    _rehearse(pen, note, old.text_for(pen.seat))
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
    elif note.author:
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
        index.follow_show(pen.append(kinds.NoteShown(note=key), audience=audience), key)


def remove_note(pen: Pen, *, key: str) -> None:
    pen.require(Role.PLAYER)
    note = note_for(pen.seat, key)
    _require_keeper(pen.seat, note)
    db.update(note, removed=True)
    _record(pen, note, kinds.NoteRemoved(note=key), {"title": note.title})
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
    _record(pen, note, kinds.NoteRestored(note=key), {"title": note.title})
    _announce(pen, kinds.NoteShared, note, _others(pen, note))


def _withdraw(pen: Pen, note: Note, audiences: list[str]) -> None:
    """Log that these audiences have lost a note. If the table has, strike words that 1.0 logged openly."""
    _announce(pen, kinds.NoteWithdrawn, note, audiences)
    if TABLE in audiences:
        strike_withdrawn(pen.campaign, pen.seat)
