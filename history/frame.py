"""What every view of the History stands in: a choice of session, and a choice of view that keeps it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django.db.models import F, Func, Subquery
from django.db.models.functions import Coalesce
from django.urls import reverse

from campaigns.log.kinds import MAX_SEQ
from campaigns.models import Campaign, GameSession, Seat
from campaigns.sessions.dates import dated
from campaigns.sessions.joins import joined_into
from common.text import LINE

# By the name of each one's address.
VIEWS = {"recap": "Recap", "chronicle": "Story", "rolls": "Rolls", "luck": "Luck", "history": "Everything"}
LISTED = 15
# The most that are listed above the chosen one.
_LATER = 12
# The choices within a view that still make sense in another session.
_KEPT = ("q", "character", "player", "rating", "outcome", "kind", "talk", "players")


def session_numbered(campaign: Campaign, number: int) -> GameSession | None:
    """The game session with this number, or the one that it has been joined to."""
    numbered = campaign.game_sessions.filter(number=number).first()
    return numbered or campaign.game_sessions.filter(number=joined_into(campaign, number)).first()


@dataclass
class Frame:
    seat: Seat
    # One of `VIEWS`.
    view: str
    # With none, it is the whole campaign.
    session: GameSession | None = None
    query: Mapping[str, Any] = field(default_factory=dict)

    def address(self, view: str, session: GameSession | None) -> str:
        """The address of a view of a session, or of the whole campaign."""
        campaign = self.seat.campaign.key
        if view == "recap":
            if session:
                return reverse("recap", args=[campaign, session.number])
            return reverse("sessions", args=[campaign])
        query = self.kept if view == self.view else {}
        if session:
            query["session"] = session.number
        return reverse(view, args=[campaign], query=query)

    @property
    def kept(self) -> dict[str, Any]:
        """The choices that go along to another session. The view of rolls is its own choice of kind."""
        names = [name for name in _KEPT if (self.view, name) != ("rolls", "kind")]
        return {name: self.query[name][:LINE] for name in names if self.query.get(name)}

    @property
    def follows(self) -> str:
        """The name of the live part that is its list of sessions."""
        return f"session_list:{self.view}:{self.session.number if self.session else 0}"

    @cached_property
    def listed(self) -> list[GameSession]:
        """The newest sessions, or those that end just past an old chosen one. Each has the `total` of all."""
        campaign = self.seat.campaign
        every = campaign.game_sessions.defer("summary")
        total = every.order_by().annotate(count=Func(F("pk"), function="COUNT")).values("count")
        listed = every.annotate(total=Subquery(total))
        if self.session:
            newest = every.filter(first__gte=self.session.first).values("first")[_LATER : _LATER + 1]
            listed = listed.filter(first__lte=Coalesce(Subquery(newest), MAX_SEQ))
        return dated(campaign, listed.reverse()[:LISTED])

    @property
    def total(self) -> int:
        return getattr(self.listed[0], "total", 0) if self.listed else 0
