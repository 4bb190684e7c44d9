"""How an open page hears of new entries and the parts that they change."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_GET

from campaigns.access import seat_in
from campaigns.live.listeners import Listener, read
from campaigns.live.parts import Page
from campaigns.live.sign_ins import SignIn
from campaigns.live.streams import cursor_in, open_stream
from campaigns.log.kinds import Names
from campaigns.models import Entry
from rolls.feed.markup import items


def as_item(entry: Entry, names: Names, campaign: str) -> str:
    return "".join(items([entry], names, campaign))


def _sign_in(request: HttpRequest) -> SignIn:
    return SignIn(request.session.session_key, request.user.pk, getattr(request.user, "password", ""))


def _page(request: HttpRequest) -> Page:
    return Page.of(request, request.GET.get("follows", ""))


@require_GET
def stream(request: HttpRequest, campaign: str) -> HttpResponse:
    seat = seat_in(request.user, campaign)
    return open_stream(request, seat, as_item, _sign_in(request), page=_page(request))


@require_GET
def news(request: HttpRequest, campaign: str) -> HttpResponse:
    """What the stream would send next, for a page that cannot hold one open."""
    seat = seat_in(request.user, campaign)
    listener = Listener(seat, cursor_in(request, seat), as_item, _sign_in(request), page=_page(request))
    [reply] = read(seat.campaign_id, [listener])
    # The cursor also passes the entries that this seat may not see, or a run of them would stop it for good.
    reached = listener.notice("more" if reply.more else "reached", str(reply.cursor))
    return HttpResponse(reply.chunk + reached, content_type="text/plain; charset=utf-8")
