from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import notes_for, seat_in
from campaigns.http import done, edit_in, go_to, perform
from campaigns.log.pen import Pen
from campaigns.models import Role
from campaigns.services import notes


@require_safe
def page(request: HttpRequest, campaign: str, note: str = "") -> HttpResponse:
    seat = seat_in(request.user, campaign)
    listed = notes_for(seat).order_by("-pk")
    # To an address of its own, so that a live update cannot swap the note being edited for a newer one.
    if not note and (newest := listed.first()):
        return go_to(request, "note", campaign, newest.key)
    shown = get_object_or_404(listed, key=note) if note else None
    return render(
        request, "campaigns/notes.html", {"seat": seat, "notes": listed.defer("text"), "note": shown}
    )


@require_POST
def add(request: HttpRequest, campaign: str) -> HttpResponse:
    def create(pen: Pen) -> None:
        title, body, audience = (request.POST.get(name, "") for name in ("title", "text", "audience"))
        notes.add_note(pen, title=title, body=body, audience=audience)

    pen = perform(request, campaign, create, Role.GM)
    return go_to(request, "note", campaign, pen.entries[0].facts["note"])


@require_POST
def edit(request: HttpRequest, campaign: str, note: str) -> HttpResponse:
    perform(request, campaign, lambda pen: notes.edit_note(pen, key=note, edit=edit_in(request)), Role.GM)
    return done()


@require_POST
def remove(request: HttpRequest, campaign: str, note: str) -> HttpResponse:
    perform(request, campaign, lambda pen: notes.remove_note(pen, key=note), Role.GM)
    return go_to(request, "notes", campaign)
