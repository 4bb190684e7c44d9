"""Pages of the history, newest first. A seq marks the place, so new entries never shift a page."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from django.db.models import F, Subquery
from django.db.models.functions import Coalesce
from markupsafe import Markup

from campaigns.log import search
from campaigns.models import Entry, GameSession, Seat
from history.filters import Filters


class Section(NamedTuple):
    """A run of entries in a game session, or else after it. Before the first there is no session."""

    session: GameSession | None
    during: bool
    # The key and title of the scene that was live, if any.
    scene: str
    scene_title: str
    items: list[Markup]


def find(seat: Seat, filters: Filters, *, limit: int, after: int = 0) -> list[Entry]:
    """The newest entries that match and that this seat may see."""
    wanted = filters.wanted(seat)
    return search.newest(wanted._replace(first=max(wanted.first, after + 1)), limit)


def in_sections(seat: Seat, entries: Sequence[Entry], items: Sequence[Markup]) -> list[Section]:
    """Group items by game session and scene. It takes entries newest first, and the item of each."""
    if not entries:
        return []
    first = entries[-1].seq
    last = entries[0].seq
    every = seat.campaign.game_sessions.order_by("-first")
    oldest = Subquery(every.filter(first__lte=first).values("first")[:1])
    sessions = list(every.filter(first__gte=Coalesce(oldest, 0), first__lte=last).defer("summary"))
    spans = seat.campaign.scenes.visible_to(seat).annotate(
        start=F("stretches__first"), stop=Coalesce("stretches__last", last)
    )
    scenes = list(spans.filter(start__lte=last, stop__gte=first).values_list("start", "stop", "key", "title"))

    def place(drawn: tuple[Entry, Markup]) -> tuple[GameSession | None, bool, str, str]:
        """An entry's latest session, whether it falls inside it, and its scene's key and title."""
        seq = drawn[0].seq
        session = next((session for session in sessions if session.first <= seq), None)
        key, title = next(
            ((key, title) for start, stop, key, title in scenes if start <= seq <= stop), ("", "")
        )
        return session, session is not None and seq <= (session.last or seq), key, title

    runs = groupby(zip(entries, items, strict=True), place)
    return [Section(*where, [item for _, item in run]) for where, run in runs]
