"""Pages of the history, newest first. A seq marks the place, so new entries never shift a page."""

from campaigns.log import search
from campaigns.models import Entry, Seat
from rolls.history.filters import Filters


def find(seat: Seat, filters: Filters, *, before: int | None = None, limit: int) -> list[Entry]:
    """The newest entries that match and that this seat may see. `before` replaces the filters' own."""
    if before is not None:
        filters = filters._replace(before=max(before, 1))
    return search.newest(seat, filters.wanted(seat.campaign), limit)
