"""Opening a stream. Django checks the request like any other, then hands it to the server."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_GET

from campaigns.access import seat_in
from campaigns.log.amend import AMENDMENTS
from campaigns.log.format import TABLE
from campaigns.log.kinds import MAX_SEQ, Names
from campaigns.models import Entry, Seat
from common import text
from common.errors import Conflict
from rolls.feed.markup import items
from twofold.live import caps
from twofold.live.listeners import Listener, Render
from twofold.live.sign_ins import SignIn


def open_stream(
    request: HttpRequest, seat: Seat, render: Render, signed_in: Callable[[], bool], *, bare: bool = False
) -> HttpResponse:
    """With no cursor, the stream starts from now. A `bare` stream's only events are entries."""
    after = request.headers.get("Last-Event-ID") or request.GET.get("after", str(seat.campaign.seq))
    cursor = text.whole_number(after, field="after", low=0, high=MAX_SEQ)
    if cursor > seat.campaign.seq:
        raise Conflict(f"The log has no entry {cursor}. The site may have been restored from a backup.")
    if refusal := caps.refusal(seat.user_id):
        raise refusal
    request.META.get("asgi.scope", {})["twofold.listener"] = Listener(seat, cursor, render, signed_in, bare)
    return HttpResponse(content_type="text/event-stream")


def as_markup(entry: Entry, names: Names, campaign: str) -> str:
    """An amendment brings its target, redrawn, if everyone who gets the one may see the other."""
    entries = [entry]
    if entry.kind in AMENDMENTS:
        targets = Entry.objects.filter(campaign_id=entry.campaign_id, seq=entry.raw_facts["target"])
        entries += targets.filter(audience__in=(TABLE, entry.audience))
    return "".join(items(entries, names, campaign))


@require_GET
def page_stream(request: HttpRequest, campaign: str) -> HttpResponse:
    seat = seat_in(request.user, campaign)
    sign_in = SignIn(request.session.session_key, seat.user_id, getattr(request.user, "password", ""))
    return open_stream(request, seat, as_markup, sign_in)
