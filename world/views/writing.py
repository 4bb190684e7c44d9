"""The editor, earlier versions, and the buttons that change a note."""

from typing import Any
from urllib.parse import quote, urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe
from markupsafe import Markup

from campaigns.access import names, seat_in
from campaigns.http import perform
from campaigns.live.replies import reply_with_parts
from campaigns.log.format import TABLE
from campaigns.log.pen import Pen
from campaigns.models import Role, Seat
from common import text
from common.http import edit_in, go, go_to, offer_undo
from common.markdown.passages import definitions_for
from world import checking, links, pictures, sections, services, shelves
from world.checking import accepts_a_note
from world.models import Note, Version
from world.prose import prose
from world.targets import name_in
from world.threads.ticking import tick_thread
from world.views.reading import opened_by

_LISTS = ("tags", "aliases")
_ONLY_THE_START = Markup('<p class="soft">This is the first page. Save the note to read the rest.</p>')


def _editor(request: HttpRequest, seat: Seat, note: Note) -> HttpResponse:
    """Draw the editor of a whole note, with the tags and folders to choose from."""
    tags = list(dict.fromkeys([*checking.OFFERED_TAGS, *filter(None, shelves.tag_counts(seat))]))[:12]
    folders = shelves.Folders.of(seat).paths()[:200] if seat.is_gm and not note.author else None
    return render(
        request, "world/editor.html", {"seat": seat, "note": note, "tags": tags, "folders": folders}
    )


def _place_in(request: HttpRequest) -> str:
    """The `at` of the section that a request is about, or nothing if it is about the whole note."""
    return request.GET.get("at", "")[: text.LINE]


@require_safe
def new(request: HttpRequest, campaign: str) -> HttpResponse:
    """Shows the editor for a new note.

    A link that led nowhere comes here, and goes on if it leads somewhere for this reader after all.
    """
    seat = seat_in(request.user, campaign, Role.PLAYER)
    title, tag = (text.clean(request.GET.get(name, "")[: text.NAME], field=name) for name in ("link", "tag"))
    for thing in links.named(seat, [name_in(title)] if title else []).values():
        return go(request, thing.url(campaign))
    folder = text.clean(request.GET.get("folder", "")[: text.LINE], field="folder", limit=text.LINE)
    return _editor(request, seat, Note(title=title, tags=[tag] if tag else [], folder=folder))


@require_safe
def editor(request: HttpRequest, campaign: str, note: str) -> HttpResponse:
    """Show the editor for a note, or for the section that is asked for."""
    seat = seat_in(request.user, campaign)
    subject = services.note_to_edit(seat, note)
    if not (at := _place_in(request)):
        return _editor(request, seat, subject)
    section = sections.section_at(subject.text_for(seat), at)
    return render(request, "world/section_editor.html", {"seat": seat, "note": subject, "section": section})


def _sent(request: HttpRequest) -> dict[str, Any]:
    """The posted note fields, as keyword arguments for the note services."""
    fields = {"title": "title", "text": "body", "audience": "audience", "folder": "folder"}
    sent: dict[str, Any] = {ours: request.POST[name] for name, ours in fields.items() if name in request.POST}
    return sent | {name: str(request.POST[name]).split(",") for name in _LISTS if name in request.POST}


@accepts_a_note
@require_POST
def add(request: HttpRequest, campaign: str) -> HttpResponse:
    """Create a note from the form, and go to it."""

    def create(pen: Pen) -> None:
        pen.answer = services.add_note(pen, **{"title": ""} | _sent(request)).key

    return go_to(request, "note", campaign, perform(request, campaign, create).answer)


@accepts_a_note
@require_POST
def save(request: HttpRequest, campaign: str, note: str) -> HttpResponse:
    """Save the editor's changes to a note or to one section, and go there unless it was edited in place."""
    was = {
        name.removeprefix("was_"): str(value)
        for name, value in request.POST.items()
        if name.startswith("was_")
    }
    at = _place_in(request)
    sent = _sent(request)
    pen = perform(request, campaign, lambda pen: services.change_note(pen, key=note, was=was, at=at, **sent))
    if "in_place" in request.POST:
        return reply_with_parts(request, pen)
    place = f"?{urlencode({'at': at})}#{quote(at.partition('~')[0])}" if at else ""
    return go(request, reverse("note", args=[campaign, note]) + place.removesuffix("#"))


@accepts_a_note
@require_POST
def preview(request: HttpRequest, campaign: str) -> HttpResponse:
    """Render the posted text as the note would show it, without saving."""
    seat = seat_in(request.user, campaign, Role.PLAYER)
    key = request.POST.get("note", "")
    note = services.note_for(seat, key) if key else services.blank_note(seat)
    seen = note.text_for(seat)
    page = sections.opened(checking.admit(seat, note, request.POST.get("text", ""), before=seen))
    note.text = f"{page.markdown}\n\n{definitions_for(page.markdown, seen)}"
    vars(note).update(pictures.changed_fields(note))
    html = prose(note.text, seat, note, offers=False)
    return HttpResponse(html if page.is_whole else html + _ONLY_THE_START)


@require_POST
def edit(request: HttpRequest, campaign: str, note: str) -> HttpResponse:
    """Save an edit to one field of a note."""
    pen = perform(request, campaign, lambda pen: services.edit_note(pen, key=note, edit=edit_in(request)))
    return reply_with_parts(request, pen)


@require_POST
def tick(request: HttpRequest, campaign: str, note: str) -> HttpResponse:
    """Tick one of a note's threads, or clear it."""

    def act(pen: Pen) -> None:
        box = edit_in(request)
        tick_thread(pen, key=note, thread=box.field, done=box.value == "on")

    return reply_with_parts(request, perform(request, campaign, act))


@require_POST
def set_known(request: HttpRequest, campaign: str, note: str) -> HttpResponse:
    """Set whether one player knows a note."""
    seat = text.clean(request.POST.get("seat", ""), field="seat")
    knows = request.POST.get("knows") == "on"
    pen = perform(
        request, campaign, lambda pen: services.set_known(pen, key=note, seat=seat, knows=knows), Role.GM
    )
    return reply_with_parts(request, pen)


@require_POST
def show(request: HttpRequest, campaign: str, note: str) -> HttpResponse:
    """Show a note to those who know it, first sharing it with everyone if asked to."""

    def act(pen: Pen) -> None:
        if request.POST.get("everyone"):
            services.change_note(pen, key=note, audience=TABLE)
        services.show_note(pen, key=note)

    pen = perform(request, campaign, act, Role.GM)
    return reply_with_parts(request, pen)


@require_POST
def remove(request: HttpRequest, campaign: str, note: str) -> HttpResponse:
    """Remove a note, and offer to undo that."""
    pen = perform(request, campaign, lambda pen: services.remove_note(pen, key=note))
    return offer_undo(
        reply_with_parts(request, pen),
        "The note was removed.",
        reverse("restore_note", args=[campaign, note]),
    )


@require_POST
def restore(request: HttpRequest, campaign: str, note: str) -> HttpResponse:
    """Put back a removed note."""
    pen = perform(request, campaign, lambda pen: services.restore_note(pen, key=note))
    return reply_with_parts(request, pen)


@require_safe
def versions(request: HttpRequest, campaign: str, note: str) -> HttpResponse:
    """Show a note's saved versions, with the chosen or newest one open."""
    seat = seat_in(request.user, campaign)
    subject = services.note_to_edit(seat, note)
    listed = list(Version.objects.visible_to(seat, subject).defer("passages"))
    key = text.clean(request.GET.get("version", ""), field="version") or "".join(
        each.key for each in listed[:1]
    )
    version = services.version_for(seat, subject, key) if key else None
    shown = {
        "seat": seat,
        "note": subject,
        "versions": listed,
        "version": version,
        "page": version and opened_by(request.GET, version.text_for(seat)),
        "names": names(seat.campaign_id),
    }
    return render(request, "world/versions.html", shown)


@accepts_a_note
@require_POST
def restore_version(request: HttpRequest, campaign: str, note: str) -> HttpResponse:
    version = text.clean(request.POST.get("version", ""), field="version")
    perform(request, campaign, lambda pen: services.restore_version(pen, key=note, version=version))
    return go_to(request, "note", campaign, note)
