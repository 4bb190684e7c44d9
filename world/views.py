from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import seat_in
from campaigns.http import perform
from campaigns.log.pen import Pen
from campaigns.models import Role, Seat
from common.http import done, edit_in, go_to, offer_undo
from world import services
from world.models import Note


def context(seat: Seat, key: str = "") -> dict[str, Any]:
    listed = Note.objects.visible_to(seat).order_by("-pk")
    note = listed.filter(key=key).first() if key else None
    gone = key if note is None else ""
    return {
        "seat": seat,
        "notes": listed.only("key", "title", "audience"),
        "note": note,
        "gone": gone,
        "removal": services.removal_of(seat, gone) if gone else None,
    }


@require_safe
def page(request: HttpRequest, campaign: str, note: str = "") -> HttpResponse:
    shown = context(seat_in(request.user, campaign), note)
    # To an address of its own, so that a live update cannot swap the note being edited for a newer one.
    if not note and (newest := shown["notes"].first()):
        return go_to(request, "note", campaign, newest.key)
    if shown["gone"] and not shown["removal"]:
        raise Http404("There is no such note.")
    return render(request, "world/notes.html", shown)


@require_POST
def add(request: HttpRequest, campaign: str) -> HttpResponse:
    def create(pen: Pen) -> None:
        title, body, audience = (request.POST.get(name, "") for name in ("title", "text", "audience"))
        pen.answer = services.add_note(pen, title=title, body=body, audience=audience).key

    pen = perform(request, campaign, create, Role.GM)
    return go_to(request, "note", campaign, pen.answer)


@require_POST
def edit(request: HttpRequest, campaign: str, note: str) -> HttpResponse:
    perform(request, campaign, lambda pen: services.edit_note(pen, key=note, edit=edit_in(request)), Role.GM)
    return done()


@require_POST
def remove(request: HttpRequest, campaign: str, note: str) -> HttpResponse:
    perform(request, campaign, lambda pen: services.remove_note(pen, key=note), Role.GM)
    return offer_undo(done(), "The note was removed.", reverse("restore_note", args=[campaign, note]))


@require_POST
def restore(request: HttpRequest, campaign: str, note: str) -> HttpResponse:
    perform(request, campaign, lambda pen: services.restore_note(pen, key=note), Role.GM)
    return done()
