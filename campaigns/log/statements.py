"""The reads of this room's tables that every change and its stream make, written by hand.

Django takes longer to build these than the database takes to run them. As querysets they would add a sixth
to the time in which a roll reaches other pages. They name only the columns that they test.
"""

from collections.abc import Sequence

from campaigns.models import Campaign, Entry, Receipt, Seat
from common import db


def seat_of(user_id: int, campaign_key: str, *, lock: bool = False) -> Seat | None:
    """Read a person's seat and its campaign. The lock is on the campaign, and is taken first."""
    # SQLite's transaction is itself the lock.
    locking = " FOR NO KEY UPDATE" if lock and not db.is_sqlite() else ""
    for campaign in Campaign.objects.raw(
        f"SELECT * FROM campaigns_campaign WHERE key = %s{locking}", [campaign_key]
    ):
        held = "SELECT * FROM campaigns_seat WHERE campaign_id = %s AND user_id = %s"
        for seat in Seat.objects.raw(held, [campaign.pk, user_id]):
            seat.campaign = campaign
            return seat
    return None


def seats_of(campaign_id: int) -> list[Seat]:
    """Read a campaign and its seats. A campaign that is gone has none."""
    for campaign in Campaign.objects.raw("SELECT * FROM campaigns_campaign WHERE id = %s", [campaign_id]):
        seats = list(Seat.objects.raw("SELECT * FROM campaigns_seat WHERE campaign_id = %s", [campaign_id]))
        for seat in seats:
            seat.campaign = campaign
        return seats
    return []


def receipt_of(user_id: int, campaign_key: str, nonce: str) -> Receipt | None:
    """The receipt of this user's earlier request with this nonce in this campaign, if there is one."""
    sent = "SELECT * FROM campaigns_receipt WHERE user_id = %s AND campaign_key = %s AND nonce = %s"
    return next(iter(Receipt.objects.raw(sent, [user_id, campaign_key, nonce])), None)


def following(campaign_id: int, cursor: int, limit: int) -> list[Entry]:
    """Read the entries after a cursor, hidden ones too. The caller asks `Seat.sees` before showing any."""
    later = "SELECT * FROM campaigns_entry WHERE campaign_id = %s AND seq > %s ORDER BY seq LIMIT %s"
    return list(Entry.objects.raw(later, [campaign_id, cursor, limit]))


def nearest(seat: Seat, kinds: Sequence[str], seq: int, limit: int, *, later: bool) -> list[Entry]:
    """Read the entries of these kinds that a seat may see, going back from a seq or on to `later` ones.

    Each kind is sought in its index, so the entries of other kinds cost nothing, however many lie between.
    """
    beyond, order = (">", "ASC") if later else ("<", "DESC")
    seen = " AND audience IN (%s, %s)" if seat.audiences else ""
    of_a_kind = (
        "SELECT seq FROM (SELECT seq FROM campaigns_entry WHERE campaign_id = %s AND kind = %s"
        f" AND seq {beyond} %s{seen} ORDER BY seq {order} LIMIT %s) AS of_a_kind"
    )
    seqs = f"{' UNION ALL '.join([of_a_kind] * len(kinds))} ORDER BY seq {order} LIMIT %s"
    values = [
        each for kind in kinds for each in (seat.campaign_id, kind, seq, *(seat.audiences or ()), limit)
    ]
    found = f"SELECT * FROM campaigns_entry WHERE campaign_id = %s AND seq IN ({seqs}) ORDER BY seq {order}"
    return list(Entry.objects.raw(found, [seat.campaign_id, *values, limit]))
