"""The recaps: of one game session, and of them all."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from campaigns.access import seat_in
from campaigns.log.format import fingerprint
from campaigns.models import Seat
from campaigns.sessions.dates import dated
from campaigns.sessions.joins import joined_into
from campaigns.views.sessions import finding
from common.errors import Missing
from common.http import public_url
from common.view_options import long_running
from history.attendance import rolls_in, scenes_in
from history.chat import as_markdown
from history.frame import LISTED, Frame
from history.recap import MOST_LISTED, recap_of


def recap_context(seat: Seat, number: int, origin: str) -> dict[str, object]:
    """Return the context for a game session's recap.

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
        "frame": Frame(seat, "recap", told.session),
        "recap": told,
        "most_listed": MOST_LISTED,
        "session_before": earlier.last() if seat.may_run else None,
        "copied": as_markdown(told, campaign=campaign.name, address=address, fingerprint=newest),
    }


def sessions_context(seat: Seat, page: str = "1") -> dict[str, object]:
    """Return the context for one page of the whole campaign's recap: its sessions, newest first."""
    campaign = seat.campaign
    newest_first = campaign.game_sessions.reverse()
    shown = Paginator(newest_first, LISTED).get_page(page)
    start = (shown.number - 1) * LISTED
    sessions = dated(campaign, newest_first[start : start + LISTED])
    return {
        "seat": seat,
        "frame": Frame(seat, "recap"),
        "page": shown,
        "sessions": sessions,
        "rolls": rolls_in(campaign, sessions),
        "scenes": scenes_in(campaign, sessions),
    }


def _recap(request: HttpRequest, seat: Seat, number: int) -> HttpResponse:
    origin = public_url(request, "/").removesuffix("/")
    return render(request, "history/recap.html", recap_context(seat, number, origin))


@long_running
@require_safe
def recap(request: HttpRequest, campaign: str, number: int) -> HttpResponse:
    """Show a session's recap."""
    return _recap(request, seat_in(request.user, campaign), number)


@long_running
@require_safe
def latest(request: HttpRequest, campaign: str) -> HttpResponse:
    """Open the History at the latest session's recap, or at the whole campaign's until there is one."""
    seat = seat_in(request.user, campaign)
    job = finding(request, seat)
    if not job and (number := seat.campaign.game_sessions.values_list("number", flat=True).last()):
        return _recap(request, seat, number)
    return render(request, "history/sessions.html", sessions_context(seat) | {"finding": job})


@long_running
@require_safe
def every_session(request: HttpRequest, campaign: str) -> HttpResponse:
    """Show the whole campaign's recap."""
    seat = seat_in(request.user, campaign)
    job = finding(request, seat)
    shown = sessions_context(seat, request.GET.get("page", "1"))
    return render(request, "history/sessions.html", shown | {"finding": job})
