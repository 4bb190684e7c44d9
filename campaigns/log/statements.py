"""The reads that every change and its stream make, written by hand.

Django takes about 0.3 ms to build each of them and the database 0.03 ms to run it, which comes to a fifth
of a roll. They name no more columns than they test, so the models may have any fields.
"""

from collections.abc import Collection, Sized
from typing import TypeVar

from django.db import connection
from django.db.models import Manager, Model
from django.utils import timezone

from campaigns.models import Campaign, Entry, Receipt, Seat
from common import db

# A model of a room above this one, whose caller hands over its manager.
M = TypeVar("M", bound=Model)


def seat_of(user_id: int, campaign_key: str, *, lock: bool = False) -> Seat | None:
    """With its campaign loaded. The lock is on the campaign, and is taken before the seat is read."""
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
    """With their campaign loaded. A campaign that is gone has none."""
    for campaign in Campaign.objects.raw("SELECT * FROM campaigns_campaign WHERE id = %s", [campaign_id]):
        seats = list(Seat.objects.raw("SELECT * FROM campaigns_seat WHERE campaign_id = %s", [campaign_id]))
        for seat in seats:
            seat.campaign = campaign
        return seats
    return []


def receipt_of(user_id: int, campaign_key: str, nonce: str) -> Receipt | None:
    sent = "SELECT * FROM campaigns_receipt WHERE user_id = %s AND campaign_key = %s AND nonce = %s"
    return next(iter(Receipt.objects.raw(sent, [user_id, campaign_key, nonce])), None)


def effects_and_row(rows: Manager[M], character_id: int, key: str) -> list[M]:
    """Of one character's rows, those that have an effect and the one with this key."""
    wanted = "character_id = %s AND (effect_data IS NOT NULL OR key = %s) ORDER BY position"
    return list(rows.raw(f"SELECT * FROM characters_row WHERE {wanted}", [character_id, key]))


def marks_on(marks: Manager[M], character_id: int) -> list[M]:
    return list(marks.raw("SELECT * FROM rolls_mark WHERE character_id = %s", [character_id]))


def portraits(campaign_id: int, keys: Collection[str]) -> list[tuple[str, int | None, str, bool]]:
    """Each character's key, seat and portrait, and whether it is hidden, for the caller to judge."""
    every = "SELECT key, seat_id, portrait_key, hidden FROM characters_character WHERE campaign_id = %s"
    found = db.run(f"{every} AND key IN {_list_of(keys)}", campaign_id, *keys)
    return [(key, seat, portrait, bool(hidden)) for key, seat, portrait, hidden in found]


def following(campaign_id: int, cursor: int, limit: int) -> list[Entry]:
    """Whoever may see them. The caller asks `Seat.sees` before showing any."""
    later = "SELECT * FROM campaigns_entry WHERE campaign_id = %s AND seq > %s ORDER BY seq LIMIT %s"
    return list(Entry.objects.raw(later, [campaign_id, cursor, limit]))


def live_sessions(keys: list[str | None]) -> set[str]:
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    live = (
        f"SELECT session_key FROM django_session WHERE expire_date > %s AND session_key IN {_list_of(keys)}"
    )
    return {key for (key,) in db.run(live, now, *keys)}


def passwords(user_ids: list[int | None]) -> dict[int, str]:
    """Hashed, by account."""
    return dict(db.run(f"SELECT id, password FROM accounts_user WHERE id IN {_list_of(user_ids)}", *user_ids))


def _list_of(values: Sized) -> str:
    return f"({', '.join(['%s'] * len(values))})"
