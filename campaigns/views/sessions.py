from functools import partial

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from campaigns.http import perform
from campaigns.live.replies import reply_with_parts
from campaigns.log.kinds import MAX_SEQ
from campaigns.log.pen import Pen
from campaigns.models import Campaign, Role, Seat
from campaigns.services import sessions
from campaigns.sessions.dates import seq_from, seq_until
from campaigns.sessions.searching import find_sessions
from common.http import edit_in, go_to
from common.jobs import running
from common.jobs.models import Job
from common.text import whole_number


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
