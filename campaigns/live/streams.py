"""Opening a stream. Django checks the request like any other, then hands it to the server."""

from django.http import HttpRequest, HttpResponse

from campaigns.live import caps
from campaigns.live.listeners import Listener, Render, read
from campaigns.live.sign_ins import SignedIn
from campaigns.log.kinds import MAX_SEQ
from campaigns.models import Seat
from common import text
from common.errors import Conflict


def cursor_in(request: HttpRequest, seat: Seat) -> int:
    """Return the seq that a stream starts after: the one requested, or else the newest."""
    after = request.headers.get("Last-Event-ID") or request.GET.get("after", str(seat.campaign.seq))
    cursor = text.whole_number(after, field="after", low=0, high=MAX_SEQ)
    if cursor > seat.campaign.seq:
        raise Conflict(f"The history has no entry {cursor}. The site may have been restored from a backup.")
    return cursor


def open_stream(
    request: HttpRequest, seat: Seat, render: Render, signed_in: SignedIn, *, bare: bool = False
) -> HttpResponse:
    """Open a stream of entries for a seat. A `bare` stream has no other events."""
    return hold_open(request, Listener(seat, cursor_in(request, seat), render, signed_in, bare))


def hold_open(request: HttpRequest, listener: Listener) -> HttpResponse:
    """Hand a listener to the server to stream to, unless too many streams are open."""
    if refusal := caps.refusal(listener.seat):
        raise refusal
    request.META.get("asgi.scope", {})["twofold.listener"] = listener
    return HttpResponse(content_type="text/event-stream")


def read_once(listener: Listener) -> HttpResponse:
    """What the stream would send next, for a page that cannot hold one open."""
    [reply] = read(listener.seat.campaign_id, [listener])
    # The cursor also passes the entries that this seat may not see, or a run of them would stop it for good.
    reached = listener.notice("more" if reply.more else "reached", str(reply.cursor))
    return HttpResponse(reply.chunk + reached, content_type="text/plain; charset=utf-8")
