"""Who sees what. Every route that shows, counts or searches entries comes through here."""

from collections.abc import Sequence

from django.http import Http404

from campaigns.models import Entry, Seat
from common import db


def among(mine: Sequence[str] | None, audience: str) -> bool:
    return mine is None or audience in mine


def newest(seat: Seat, *, before: int, limit: int) -> list[Entry]:
    """The page of `visible` that every visit to the table needs."""
    mine = seat.audiences or ()
    clause = f"WHERE campaign_id = %s AND seq < %s {'AND audience IN (%s, %s)' if mine else ''}"
    return db.select(Entry, f"{clause} ORDER BY seq DESC LIMIT %s", seat.campaign_id, before, *mine, limit)


def entry_for(seat: Seat, seq: int) -> Entry:
    entry = Entry.objects.visible_to(seat).filter(seq=seq).first()
    if entry is None:
        raise Http404("There is no such entry.")
    return entry
