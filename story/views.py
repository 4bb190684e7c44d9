from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import names, seat_in
from campaigns.http import perform
from campaigns.live.replies import reply_with_parts
from campaigns.log.kinds import MAX_SEQ
from campaigns.log.pen import Pen
from campaigns.models import Role
from common.http import go_to
from common.text import whole_number
from story import drafts, revealing, services


@require_safe
def edit(request: HttpRequest, campaign: str, post: int) -> HttpResponse:
    """Show the form for editing a post."""
    seat = seat_in(request.user, campaign, Role.PLAYER)
    standing = services.post_to_edit(seat, post)
    context = {"seat": seat, "post": standing, "to": standing.whispered(names(seat.campaign_id))}
    return render(request, "story/edit.html", context)


@require_POST
def save(request: HttpRequest, campaign: str, post: int) -> HttpResponse:
    """Save an edit to a post, and go to its entry's page."""
    text = request.POST.get("text", "")
    sent = request.POST.get("version")
    was = whole_number(sent, field="version", low=1, high=MAX_SEQ) if sent else None
    drafts.read_ahead(request.user, campaign, text)
    perform(request, campaign, lambda pen: services.edit_post(pen, seq=post, text=text, was=was))
    return go_to(request, "entry", campaign, post)


@require_POST
def reveal(request: HttpRequest, campaign: str, note: str) -> HttpResponse:
    """Tell one of a note's secrets to a player or to all, or take it back."""
    secret = request.POST.get("secret", "")
    audience = request.POST.get("to", "")

    def act(pen: Pen) -> None:
        if request.POST.get("knows") == "on":
            revealing.reveal(pen, note=note, secret=secret, to=[audience])
        else:
            revealing.take_back(pen, note=note, secret=secret, audience=audience)

    return reply_with_parts(request, perform(request, campaign, act, Role.GM))
