"""Where the number of a game session leads once it has been joined to another."""

from campaigns.kinds import SessionJoined
from campaigns.models import Campaign


def joined_into(campaign: Campaign, number: int) -> int:
    """The number of the session that now holds one that is gone. One that was never joined keeps its own."""
    joins = [
        entry.facts_as(SessionJoined)
        for entry in campaign.entries.filter(kind=SessionJoined.kind).order_by("seq")
    ]
    leads_to: dict[int, int] = {}
    for join in joins:
        leads_to = {gone: join.into if into == join.session else into for gone, into in leads_to.items()}
        leads_to[join.session] = join.into
    return leads_to.get(number, number)
