"""A game session's recap."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from campaigns.access import seat_in
from campaigns.log.format import fingerprint
from campaigns.models import Seat
from campaigns.sessions.dates import dated
from campaigns.sessions.joins import joined_into
from common.errors import Missing
from common.http import public_url
from common.view_options import long_running
from history.chat import as_markdown
from history.recap import MOST_LISTED, recap_of


def recap_context(seat: Seat, number: int, origin: str) -> dict[str, object]:
    """Return the context for `history/_recap.html`.

    `origin` is the site's address for other people, as in `https://example.org`.
    """
    campaign = seat.campaign
    found = dated(campaign, campaign.game_sessions.filter(number=number))
    found = found or dated(campaign, campaign.game_sessions.filter(number=joined_into(campaign, number)))
    if not found:
        raise Missing("There is no such game session.")
    told = recap_of(campaign, found[0])
    newest = fingerprint(campaign.seq, campaign.head)
    address = origin + reverse("recap", args=[campaign.key, told.session.number])
    earlier = campaign.game_sessions.filter(first__lt=told.session.first).defer("summary")
    return {
        "seat": seat,
        "recap": told,
        "most_listed": MOST_LISTED,
        "session_before": earlier.last() if seat.may_run else None,
        "fingerprint": newest,
        "copied": as_markdown(told, campaign=campaign.name, address=address, fingerprint=newest),
    }


@long_running
@require_safe
def recap(request: HttpRequest, campaign: str, number: int) -> HttpResponse:
    """Show a session's recap."""
    origin = public_url(request, "/").removesuffix("/")
    context = recap_context(seat_in(request.user, campaign), number, origin)
    return render(request, "history/recap.html", context)
