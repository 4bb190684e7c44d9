"""The feed as one seat reads it, a page at a time."""

from campaigns.access import names
from campaigns.log.visibility import newest
from campaigns.models import Seat
from rolls.feed.markup import FEED_LENGTH, items


def opening(seat: Seat) -> dict[str, object]:
    return before(seat, seat.campaign.seq + 1)


def before(seat: Seat, seq: int) -> dict[str, object]:
    entries = newest(seat, before=seq, limit=FEED_LENGTH)
    more = len(entries) == FEED_LENGTH and entries[-1].seq > 1
    drawn = items(entries, names(seat.campaign_id), seat.campaign.key)
    return {
        "seat": seat,
        "entries": list(zip(entries, drawn, strict=True)),
        "earlier": entries[-1].seq if more else None,
    }
