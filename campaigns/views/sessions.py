from functools import partial
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import seat_in
from campaigns.http import perform
from campaigns.live.replies import reply_with_parts
from campaigns.log.kinds import MAX_SEQ
from campaigns.log.pen import Pen
from campaigns.models import Campaign, Role, Seat
from campaigns.services import sessions
from campaigns.sessions.dates import dated, seq_from, seq_until
from campaigns.sessions.searching import find_sessions
from common.http import edit_in, go_to
from common.jobs import running
from common.jobs.models import Job
from common.text import whole_number

PAGE = 20


def context(seat: Seat, page: str = "1") -> dict[str, Any]:
    """The template context for one page of game sessions, newest first."""
    newest_first = seat.campaign.game_sessions.reverse()
    shown = Paginator(newest_first, PAGE).get_page(page)
    start = (shown.number - 1) * PAGE
    return {"seat": seat, "page": shown, "sessions": dated(seat.campaign, newest_first[start : start + PAGE])}


def finding(request: HttpRequest, seat: Seat) -> Job | None:
    """See that an old log has been searched for sessions, or return the job that is still doing so."""
    if seat.campaign.pace is not None:
        return None
    work = partial(_find, seat.campaign_id, request.get_full_path())
    job = running.start(request, "Finding the sessions", work)
    seat.campaign.refresh_from_db()
    return job if job.running else None


def _find(campaign_id: int, address: str) -> running.Done:
    """Find a log's sessions, as a job that ends at `address`."""
    find_sessions(Campaign.objects.get(pk=campaign_id))
    return running.Done(url=address)


@require_safe
def page(request: HttpRequest, campaign: str) -> HttpResponse:
    """Show the list of game sessions."""
    seat = seat_in(request.user, campaign)
    job = finding(request, seat)
    shown = context(seat, request.GET.get("page", "1"))
    return render(request, "campaigns/sessions.html", shown | {"finding": job})


@require_POST
def start(request: HttpRequest, campaign: str) -> HttpResponse:
    """Start a game session."""
    title = request.POST.get("title", "")
    pen = perform(request, campaign, lambda pen: sessions.start_session(pen, title=title), Role.GM)
    return reply_with_parts(request, pen)


@require_POST
def end(request: HttpRequest, campaign: str) -> HttpResponse:
    """End a game session."""
    sent = request.POST.get("session")
    number = whole_number(sent, field="session", low=1, high=MAX_SEQ) if sent else None
    pen = perform(request, campaign, lambda pen: sessions.end_session(pen, number=number), Role.GM)
    return reply_with_parts(request, pen)


@require_POST
def edit(request: HttpRequest, campaign: str, number: int) -> HttpResponse:
    """Save an edit to a game session's title or summary."""
    pen = perform(
        request,
        campaign,
        lambda pen: sessions.edit_session(pen, number=number, edit=edit_in(request)),
        Role.GM,
    )
    return reply_with_parts(request, pen)


@require_POST
def move(request: HttpRequest, campaign: str, number: int) -> HttpResponse:
    """Change when a game session began or ended. A time that is sent as it was shown moves nothing."""
    changed = {
        field: typed
        for field in ("began", "ended")
        if (typed := request.POST.get(field, "")) and typed != request.POST.get(f"{field}_was")
    }

    def act(pen: Pen) -> None:
        first = seq_from(pen.campaign, changed["began"], field="began") if "began" in changed else None
        last = seq_until(pen.campaign, changed["ended"], field="ended") if "ended" in changed else None
        sessions.move_session(pen, number=number, first=first, last=last)

    return reply_with_parts(request, perform(request, campaign, act, Role.GM))


@require_POST
def split(request: HttpRequest, campaign: str, number: int) -> HttpResponse:
    """Split a game session in two at a time."""

    def act(pen: Pen) -> None:
        at = seq_from(pen.campaign, request.POST.get("at", ""), field="at")
        sessions.split_session(pen, number=number, at=at)

    return reply_with_parts(request, perform(request, campaign, act, Role.GM))


@require_POST
def join(request: HttpRequest, campaign: str, number: int) -> HttpResponse:
    """Join a game session to the one before it, and go to that one's recap."""
    into = whole_number(request.POST.get("into", ""), field="into", low=1, high=MAX_SEQ)
    perform(request, campaign, lambda pen: sessions.join_session(pen, number=number, into=into), Role.GM)
    return go_to(request, "recap", campaign, into)
