"""Pages of the history, newest first. A seq marks the place, so new entries never shift a page."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from django.db.models import Subquery
from django.db.models.functions import Coalesce
from markupsafe import Markup

from campaigns.log import search
from campaigns.models import Entry, GameSession, Seat
from rolls.history.filters import Filters


class Stretch(NamedTuple):
    """A run of entries in a game session, or else after it. Before the first there is no session."""

    session: GameSession | None
    during: bool
    items: list[Markup]


def find(seat: Seat, filters: Filters, *, limit: int, after: int = 0) -> list[Entry]:
    """The newest entries that match and that this seat may see."""
    wanted = filters.wanted(seat)
    return search.newest(wanted._replace(first=max(wanted.first, after + 1)), limit)


def by_session(entries: Sequence[Entry], items: Sequence[Markup]) -> list[Stretch]:
    """For one campaign's entries, newest first, and the item of each."""
    if not entries:
        return []
    every = GameSession.objects.filter(campaign_id=entries[0].campaign_id).order_by("-number")
    oldest = Subquery(every.filter(first__lte=entries[-1].seq).values("number")[:1])
    sessions = list(every.filter(number__gte=Coalesce(oldest, 0), first__lte=entries[0].seq).defer("summary"))

    def place(drawn: tuple[Entry, Markup]) -> tuple[GameSession | None, bool]:
        seq = drawn[0].seq
        session = next((session for session in sessions if session.first <= seq), None)
        return session, session is not None and seq <= (session.last or seq)

    runs = groupby(zip(entries, items, strict=True), place)
    return [Stretch(session, during, [item for _, item in run]) for (session, during), run in runs]
