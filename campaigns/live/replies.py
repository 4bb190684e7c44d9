"""The reply to a change brings the parts that it changed, so the page that made it asks for nothing more."""

from contextlib import suppress

from django.http import HttpRequest, HttpResponse

from campaigns.access import seat_in
from campaigns.live.parts import EVERYTHING, Drawings, Page, changes_in, drawings_for
from campaigns.log.pen import Pen
from common.errors import Refused
from common.http import done


def _changes(pen: Pen) -> list[str]:
    """List what the entries that this seat may see have changed.

    Redrawing a part because of a hidden entry would give the entry away.
    """
    logged = changes_in(entry for entry in pen.entries if pen.seat.sees(entry.audience))
    return logged + pen.unlogged or [EVERYTHING]


def _parts(request: HttpRequest, pen: Pen) -> str:
    """Draw the requesting page's parts that the pen has changed."""
    page = Page.of(request, request.headers["X-Follows"])
    due = page.due(changes := _changes(pen))
    # Read again if the change may have been to this very seat.
    unsure = due and ("seats" in changes or EVERYTHING in changes)
    seat = seat_in(request.user, pen.campaign.key) if unsure else pen.seat
    # What changed unannounced is in nothing that has been drawn for others.
    drawings = drawings_for(seat.campaign) if pen.entries or pen.unlogged else Drawings()
    return drawings.markup(seat, page, due)


def reply_with_parts(request: HttpRequest, pen: Pen, response: HttpResponse | None = None) -> HttpResponse:
    """Add the parts that the pen changed, of those that the page shows, to a response or to an empty one."""
    response = response or done()
    if request.headers.get("X-Follows"):
        # The change is committed, so its reply must succeed even if the seat has since gone.
        with suppress(Refused):
            response.write(_parts(request, pen))
            response.status_code = 200
    return response
