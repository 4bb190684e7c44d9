"""Keeping the game sessions up with the log as it grows. Only a beginning or an end costs a query."""

from django.db.models import Max

from campaigns.kinds import SessionJoined
from campaigns.log.kinds import Facts
from campaigns.models import Campaign
from campaigns.sessions.pace import Pace, Span, seconds
from common import db


def next_number(campaign: Campaign) -> int:
    """The number for a new session. Numbers are addresses, so none moves, and a joined one stays taken."""
    highest: int = campaign.game_sessions.aggregate(highest=Max("number", default=0))["highest"]
    joins = campaign.entries.filter(kind=SessionJoined.kind).order_by()
    return max([highest, *(entry.facts_as(SessionJoined).session for entry in joins)]) + 1


def follow(campaign: Campaign, seq: int, at: str, facts: Facts | None) -> bool:
    """Begin or end sessions for the entry that is being appended, and say whether any began or ended.

    `facts` is None for a hidden entry. The caller saves `campaign.pace`.
    """
    if campaign.pace is None:
        return False
    pace = Pace(**campaign.pace)
    before = pace.first
    ended = pace.hear(seq, seconds(at), facts)
    campaign.pace = vars(pace)
    if pace.first != before:
        store(campaign, ended, pace.first)
    return pace.first != before


def store(campaign: Campaign, ended: Span | None, first: int) -> None:
    """End the open session, or else drop it, and then open one at `first` unless that is 0."""
    still_open = campaign.game_sessions.filter(last=None)
    if ended:
        still_open.update(last=ended.last)
    elif campaign.session:
        still_open.delete()
    number = next_number(campaign) if first else 0
    if number:
        campaign.game_sessions.create(number=number, first=first, marked=False)
    db.update(campaign, session=number)
