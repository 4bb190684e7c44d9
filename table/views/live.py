"""How an open page hears of new entries and the parts that they change."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_GET

from campaigns.access import seat_in
from campaigns.live.listeners import Listener
from campaigns.live.parts import Page
from campaigns.live.sign_ins import SignIn
from campaigns.live.streams import cursor_in, hold_open, read_once
from campaigns.log.kinds import Names
from campaigns.models import Entry, Seat
from story.feed.markup import items


def as_item(entry: Entry, names: Names, seat: Seat) -> str:
    """Draw an entry as HTML for this seat's stream."""
    return "".join(items([entry], names, seat))


def _listener(request: HttpRequest, campaign: str) -> Listener:
    """Build the listener for a page's stream, from the request's seat, sign-in and cursor."""
    seat = seat_in(request.user, campaign)
    sign_in = SignIn(request.session.session_key, request.user.pk, getattr(request.user, "password", ""))
    page = Page.of(request, request.GET.get("follows", ""))
    tally = request.GET.get("tally", "")
    return Listener(seat, cursor_in(request, seat), as_item, sign_in, page=page, tally=tally)


@require_GET
def stream(request: HttpRequest, campaign: str) -> HttpResponse:
    """Open a page's stream of live updates."""
    return hold_open(request, _listener(request, campaign))


@require_GET
def news(request: HttpRequest, campaign: str) -> HttpResponse:
    """Answer one poll from a page that cannot hold a stream."""
    return read_once(_listener(request, campaign))
