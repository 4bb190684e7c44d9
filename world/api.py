"""The API's routes for notes."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from django.urls import reverse
from django.urls.converters import StringConverter, register_converter
from ninja import Path, Router
from pydantic import Field

from campaigns.access import seat_in
from campaigns.api import Key, retry_of, write_once
from campaigns.log.format import GMS, KEY, TABLE
from campaigns.log.pen import Pen, write
from campaigns.models import Seat
from common.api import Body, Id, Once, Reply, Request
from common.errors import Conflict, Missing
from common.http import public_url
from world import mentions, models, services
from world.checking import accepts_a_note
from world.masking import text_as_read
from world.prose import cover_of, prose
from world.reveals.keys import keyed_secrets
from world.reveals.knowing import told_of
from world.vault.paths import exported_paths

router = Router(tags=["Notes"], exclude_unset=True)
Readers = Literal["gm", "table"] | list[Annotated[str, Field(pattern=f"^{KEY}$")]]


class NoteIdConverter(StringConverter):
    regex = f"{KEY}(?:{KEY})?"


register_converter(NoteIdConverter, "note_id")
NoteId = Annotated[str, Path(pattern=f"^{NoteIdConverter.regex}$")]


class NewNote(Body):
    title: str = Field(examples=["The Customs House"])
    text: str = ""
    """Markdown. `[[Title]]` is a link, and a quote that starts `> [!secret]` is for GMs only."""
    tags: list[str] = []
    aliases: list[str] = []
    """Other names that links may use."""
    readers: Readers = "gm"
    """`gm`, `table`, or a list of seats’ keys. A player always reads their own note."""
    nonce: str | None = None
    """With one, sending the request again returns the first note."""


class NoteChange(Body):
    title: str | None = None
    text: str | None = None
    """A player’s text leaves the note’s secrets where they are."""
    was: str | None = None
    """The text that yours began from. Changes made since are kept, and a clash with them is a 409."""
    tags: list[str] | None = Field(None, examples=[["Places"]])
    aliases: list[str] | None = None
    readers: Readers | None = None
    nonce: str | None = None


class ListedNote(Id):
    title: str
    tags: list[str]
    aliases: list[str]
    readers: Readers
    """Someone who was told gets only their own seat."""
    url: str
    path: str
    """Its file in your export of the world."""


class Notes(Reply):
    notes: list[ListedNote]


class Backlink(Id):
    title: str
    kind: str
    """`note`, `character` or `scene`."""


class Secret(Reply):
    key: str
    """It stays the same until the secret’s own words change."""
    text: str
    readers: Readers


class Note(ListedNote):
    text: str
    html: str
    backlinks: list[Backlink]
    secrets: list[Secret] = []
    """Only a GM gets it."""


def _listed(seat: Seat, note: models.Note, notes_url: str, paths: Mapping[str, str]) -> dict[str, Any]:
    """The fields that the API gives for a note in a list."""
    return {
        "id": seat.campaign.key + note.key,
        "title": note.title,
        "tags": note.tags,
        "aliases": note.aliases,
        "readers": note.readers_for(seat),
        "url": f"{notes_url}{note.key}/",
        "path": paths.get(note.key, ""),
    }


def _notes_url(request: Request, seat: Seat) -> str:
    return public_url(request, reverse("notes", args=[seat.campaign.key]))


def _secrets(note: models.Note) -> list[Secret]:
    """A note's secrets, with who has been told each."""
    told = told_of(note)

    def readers(key: str) -> Any:
        audiences = list(told.get(key, ()))
        return TABLE if TABLE in audiences else audiences or GMS

    return [
        Secret(key=each.key, text=each.words, readers=readers(each.key)) for each in keyed_secrets(note.text)
    ]


def whole_note(request: Request, seat: Seat, key: str) -> Note:
    """The API's full form of a note as the seat reads it, with text, HTML and backlinks."""
    note = services.note_for(seat, key)
    for_gms: dict[str, Any] = {"secrets": _secrets(note)} if seat.is_gm else {}
    return Note(
        **_listed(seat, note, _notes_url(request, seat), exported_paths(seat)),
        **for_gms,
        text=text_as_read(note, seat),
        html=str(cover_of(note, seat) + prose(note.text_for(seat), seat, note, offers=False, anchors=True)),
        backlinks=[
            Backlink(id=seat.campaign.key + thing.key, title=thing.title, kind=thing.kind)
            for thing in mentions.backlinks(seat, mentions.sources_of(seat, note))
        ],
    )


def seat_for_note(request: Request, note: str) -> Seat:
    """The caller's seat in the campaign that holds this note.

    A note's id is its campaign's key and its own. Its own will do, unless the campaign was copied.
    """
    campaign = note[:-12]
    key = note[-12:]
    seats = Seat.objects.filter(user_id=request.auth.pk, campaign__notes__key=key).select_related("campaign")
    found = [
        seat
        for seat in (seats.filter(campaign__key=campaign) if campaign else seats)
        if models.Note.objects.visible_to(seat).filter(key=key).exists()
    ]
    if len(found) > 1:
        ids = ", ".join(seat.campaign.key + key for seat in found)
        raise Conflict(f"That note is in several of your campaigns. Use one of: {ids}.")
    if not found:
        raise Missing("There is no such note.")
    return found[0]


@router.get("campaigns/{key:campaign}/notes", response=Notes, summary="List notes")
def list_notes(request: Request, campaign: Key) -> Notes:
    """Those that you may read, oldest first, without their texts."""
    seat = seat_in(request.auth, campaign)
    notes = models.Note.objects.visible_to(seat).defer("text").order_by("pk")
    url = _notes_url(request, seat)
    paths = exported_paths(seat)
    return Notes(notes=[ListedNote(**_listed(seat, note, url, paths)) for note in notes])


@router.post("campaigns/{key:campaign}/notes", response=Note, summary="Add a note")
@accepts_a_note
def add_note(request: Request, campaign: Key, body: NewNote) -> Note:
    def add(pen: Pen) -> None:
        given = body.model_dump(include={"title", "tags", "aliases"})
        pen.answer = services.add_note(pen, body=body.text, audience=body.readers, **given).key

    pen = write(request.auth, campaign, add, retry=retry_of(request, body))
    return whole_note(request, pen.seat, pen.answer)


@router.get("notes/{note_id:note}", response=Note, summary="Read a note")
def read_note(request: Request, note: NoteId) -> Note:
    return whole_note(request, seat_for_note(request, note), note[-12:])


@router.patch("notes/{note_id:note}", response=Note, summary="Change a note")
@accepts_a_note
def change_note(request: Request, note: NoteId, body: NoteChange) -> Note:
    """Send only what changes. The title and text that it replaces are kept as a version."""

    def change(pen: Pen) -> None:
        given = body.model_dump(include={"title", "tags", "aliases"})
        was = None if body.was is None else {"text": body.was}
        services.change_note(pen, key=note[-12:], body=body.text, audience=body.readers, was=was, **given)

    pen = write(
        request.auth, seat_for_note(request, note).campaign.key, change, retry=retry_of(request, body)
    )
    return whole_note(request, pen.seat, note[-12:])


@router.post("notes/{note_id:note}/show", response=Note, summary="Show a note")
def show_note(request: Request, note: NoteId, body: Once) -> Note:
    """For GMs. It is raised on its readers’ open pages, and on the screen if it is for everyone."""
    campaign = seat_for_note(request, note).campaign.key
    pen = write_once(request, campaign, body, lambda pen: services.show_note(pen, key=note[-12:]))
    return whole_note(request, pen.seat, note[-12:])
