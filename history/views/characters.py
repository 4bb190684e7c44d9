"""What a character's sheet says of its part in the world and the story."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from campaigns.access import seat_in
from campaigns.log.kinds import MAX_SEQ
from characters.access import character_for
from common.text import whole_number
from history.appearances import parts_played
from world import mentions
from world.views.reading import page_of_backlinks

SESSIONS_PER_PAGE = 10


@require_safe
def about(request: HttpRequest, campaign: str, character: str) -> HttpResponse:
    """Show what links to a character, and the newest of its sessions that began by the seq in `?until`."""
    seat = seat_in(request.user, campaign)
    subject = character_for(seat, character)
    until = whole_number(request.GET.get("until", str(MAX_SEQ)), field="until", low=0, high=MAX_SEQ)
    sources = mentions.sources_of(seat, subject)
    found = mentions.appearances(seat, subject, sources, until=until, most=SESSIONS_PER_PAGE + 1)
    listed = found[:SESSIONS_PER_PAGE]
    shown = {
        "campaign": seat.campaign,
        "character": subject,
        "backlinks": page_of_backlinks(seat, sources, request.GET.get("mentions")),
        "parts": parts_played(seat, subject, listed, until),
        "earlier": listed[-1].session.first - 1 if found != listed else 0,
    }
    template = "history/_parts_played.html" if "until" in request.GET else "history/_about_character.html"
    return render(request, template, shown)
