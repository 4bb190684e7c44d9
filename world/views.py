from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import seat_in
from campaigns.http import perform
from campaigns.log.pen import Pen
from campaigns.models import Role
from common.http import done, edit_in, go_to
from world import services
from world.models import Note


@require_safe
def page(request: HttpRequest, campaign: str, note: str = "") -> HttpResponse:
    seat = seat_in(request.user, campaign)
    listed = Note.objects.visible_to(seat).order_by("-pk")
    # To an address of its own, so that a live update cannot swap the note being edited for a newer one.
    if not note and (newest := listed.first()):
        return go_to(request, "note", campaign, newest.key)
    shown = get_object_or_404(listed, key=note) if note else None
    return render(request, "world/notes.html", {"seat": seat, "notes": listed.defer("text"), "note": shown})


@require_POST
def add(request: HttpRequest, campaign: str) -> HttpResponse:
    def create(pen: Pen) -> None:
        title, body, audience = (request.POST.get(name, "") for name in ("title", "text", "audience"))
        services.add_note(pen, title=title, body=body, audience=audience)

    pen = perform(request, campaign, create, Role.GM)
    return go_to(request, "note", campaign, pen.entries[0].raw_facts["note"])


@require_POST
def edit(request: HttpRequest, campaign: str, note: str) -> HttpResponse:
    perform(request, campaign, lambda pen: services.edit_note(pen, key=note, edit=edit_in(request)), Role.GM)
    return done()


@require_POST
def remove(request: HttpRequest, campaign: str, note: str) -> HttpResponse:
    perform(request, campaign, lambda pen: services.remove_note(pen, key=note), Role.GM)
    return go_to(request, "notes", campaign)
