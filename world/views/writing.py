"""The editor, earlier versions, and the buttons that change a note."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import names, seat_in
from campaigns.http import perform
from campaigns.live.replies import reply_with_parts
from campaigns.log.format import TABLE
from campaigns.log.pen import Pen
from campaigns.models import Role, Seat
from common import text
from common.http import edit_in, go, go_to, offer_undo
from world import checking, links, pictures, services, shelves
from world.models import Note, Version
from world.prose import prose
from world.targets import name_in

_LISTS = ("tags", "aliases")


def _tags_to_offer(seat: Seat) -> list[str]:
    return list(dict.fromkeys([*checking.OFFERED_TAGS, *filter(None, shelves.tag_counts(seat))]))[:12]


@require_safe
def new(request: HttpRequest, campaign: str) -> HttpResponse:
    """Shows the editor for a new note.

    A link that led nowhere comes here, and goes on if it leads somewhere for this reader after all.
    """
    seat = seat_in(request.user, campaign, Role.PLAYER)
    title, tag = (text.clean(request.GET.get(name, "")[: text.NAME], field=name) for name in ("link", "tag"))
    for thing in links.named(seat, [name_in(title)] if title else []).values():
        return go(request, thing.url(campaign))
    blank = Note(title=title, tags=[tag] if tag else [])
    return render(request, "world/editor.html", {"seat": seat, "note": blank, "tags": _tags_to_offer(seat)})


@require_safe
def editor(request: HttpRequest, campaign: str, note: str) -> HttpResponse:
    """Show the editor for a note."""
    seat = seat_in(request.user, campaign)
    shown = {"seat": seat, "note": services.note_to_edit(seat, note), "tags": _tags_to_offer(seat)}
    return render(request, "world/editor.html", shown)


def _sent(request: HttpRequest) -> dict[str, Any]:
    """The posted note fields, as keyword arguments for the note services."""
    fields = {"title": "title", "text": "body", "audience": "audience"}
    sent: dict[str, Any] = {ours: request.POST[name] for name, ours in fields.items() if name in request.POST}
    return sent | {name: str(request.POST[name]).split(",") for name in _LISTS if name in request.POST}


@require_POST
def add(request: HttpRequest, campaign: str) -> HttpResponse:
    """Create a note from the form, and go to it."""

    def create(pen: Pen) -> None:
        pen.answer = services.add_note(pen, **{"title": ""} | _sent(request)).key

    return go_to(request, "note", campaign, perform(request, campaign, create).answer)


@require_POST
def save(request: HttpRequest, campaign: str, note: str) -> HttpResponse:
    """Save the editor's changes to a note, and go to it."""
    was = {
        name.removeprefix("was_"): str(value)
        for name, value in request.POST.items()
        if name.startswith("was_")
    }
    perform(request, campaign, lambda pen: services.change_note(pen, key=note, was=was, **_sent(request)))
    return go_to(request, "note", campaign, note)


@require_POST
def preview(request: HttpRequest, campaign: str) -> HttpResponse:
    """Render the posted text as the note would show it, without saving."""
    seat = seat_in(request.user, campaign, Role.PLAYER)
    key = request.POST.get("note", "")
    note = services.note_for(seat, key) if key else services.blank_note(seat)
    body = checking.admit(seat, note, request.POST.get("text", ""), before=note.text_for(seat))
    note.text = body
    vars(note).update(pictures.changed_fields(note))
    return HttpResponse(prose(body, seat, note, offers=False))


@require_POST
def edit(request: HttpRequest, campaign: str, note: str) -> HttpResponse:
    """Save an edit to one field of a note."""
    pen = perform(request, campaign, lambda pen: services.edit_note(pen, key=note, edit=edit_in(request)))
    return reply_with_parts(request, pen)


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
    listed = list(Version.objects.visible_to(seat, subject).defer("text"))
    key = text.clean(request.GET.get("version", ""), field="version") or "".join(
        each.key for each in listed[:1]
    )
    shown = {
        "seat": seat,
        "note": subject,
        "versions": listed,
        "version": services.version_for(seat, subject, key) if key else None,
        "names": names(seat.campaign_id),
    }
    return render(request, "world/versions.html", shown)


@require_POST
def restore_version(request: HttpRequest, campaign: str, note: str) -> HttpResponse:
    version = text.clean(request.POST.get("version", ""), field="version")
    perform(request, campaign, lambda pen: services.restore_version(pen, key=note, version=version))
    return go_to(request, "note", campaign, note)
