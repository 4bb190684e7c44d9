from django.shortcuts import get_object_or_404

from campaigns.log.format import GMS, TABLE
from campaigns.log.pen import Pen
from campaigns.models import Role
from common import db, text
from common.errors import Refused
from common.text import Edit
from world.models import Note

MAX_NOTES = 1000


def clean_note_field(field: str, value: str) -> str:
    if text.one_of(field, ("title", "text", "audience"), field="field") == "audience":
        return text.one_of(value, (TABLE, GMS), field=field)
    if field == "title":
        return text.clean(value, field=field, required=True)
    return text.clean(value, field=field, limit=text.PAGE)


def add_note(pen: Pen, *, title: str, body: str, audience: str) -> Note:
    pen.require(Role.GM)
    if pen.campaign.notes.count() >= MAX_NOTES:
        raise Refused(f"A campaign holds at most {MAX_NOTES:,} notes.")
    given = {"title": title, "text": body, "audience": audience}
    note = pen.campaign.notes.create(**{name: clean_note_field(name, value) for name, value in given.items()})
    words = {"title": note.title, "text": note.text}
    pen.append("note.add", {"note": note.key}, words=words, audience=note.audience)
    return note


def edit_note(pen: Pen, *, key: str, edit: Edit) -> None:
    pen.require(Role.GM)
    note = get_object_or_404(pen.campaign.notes, key=key)
    value = clean_note_field(edit.field, edit.value)
    if not text.is_change(getattr(note, edit.field), value, edit.was):
        return
    db.update(note, **{edit.field: value})
    if edit.field == "audience":
        pen.append("note.share" if value == TABLE else "note.withdraw", {"note": key})
    else:
        facts = {"note": key, "field": edit.field}
        pen.append("note.edit", facts, words={edit.field: value}, audience=note.audience)


def remove_note(pen: Pen, *, key: str) -> None:
    pen.require(Role.GM)
    note = get_object_or_404(pen.campaign.notes, key=key)
    pen.append("note.remove", {"note": key}, audience=note.audience)
    note.delete()
