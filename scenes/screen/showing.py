"""What a screen shows. All of it is read as an onlooker, whoever asks."""

from datetime import datetime, timedelta
from typing import Any, NamedTuple

from campaigns.access import names
from campaigns.live.listeners import onlooker
from campaigns.log.visibility import newest
from campaigns.models import Campaign, Seat
from rolls.feed import telling
from rolls.feed.explain import Explained, explain
from rolls.kinds import Result
from rolls.services.mistakes import stands
from scenes.stage import live_stage

# Rolls this close together, such as a call's answers, share the screen.
TOGETHER = timedelta(seconds=20)
MOST_ROLLS = 6
_LOOK_BACK = 40


class Roll(NamedTuple):
    seq: int
    who: str
    what: str
    task: str
    outcome: str
    result: Explained


def _rolls(seat: Seat) -> list[Roll]:
    """The newest first. When it is voided, an older one does not come back in its place."""
    recent = newest(seat, before=seat.campaign.seq + 1, limit=_LOOK_BACK)
    thrown = [entry for entry in recent if isinstance(entry.facts, Result)]
    if not thrown:
        return []
    since = datetime.fromisoformat(thrown[0].at) - TOGETHER
    shown = [entry for entry in thrown if stands(entry) and datetime.fromisoformat(entry.at) >= since]
    people, rolls = names(seat.campaign_id), []
    for entry, task, _ in telling.tell(shown[:MOST_ROLLS], people):
        facts = entry.facts_as(Result)
        who, what = telling.roller(entry, people), telling.subject(facts)
        rolls.append(Roll(entry.seq, who, what, task, entry.outcome, explain(facts)))
    return rolls


def context(campaign: Campaign) -> dict[str, Any]:
    seat = onlooker(campaign)
    return {"seat": seat, "stage": live_stage(campaign, for_gm=False), "rolls": _rolls(seat), "note": None}
