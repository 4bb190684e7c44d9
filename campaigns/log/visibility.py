"""Who sees what. Every route that shows, counts or searches entries comes through here."""

from collections.abc import Sequence

from django.db.models import QuerySet
from django.http import Http404

from campaigns import db
from campaigns.log.format import TABLE
from campaigns.models import Entry, Seat

MAX_SEQ = 2**31 - 1


def audiences(seat: Seat) -> tuple[str, str] | None:
    """The audiences that this seat is in, or None for all of them."""
    return None if seat.is_gm else (TABLE, seat.key)


def among(mine: Sequence[str] | None, audience: str) -> bool:
    return mine is None or audience in mine


def sees(seat: Seat, audience: str) -> bool:
    return among(audiences(seat), audience)


def visible(seat: Seat) -> QuerySet[Entry]:
    entries, mine = Entry.objects.filter(campaign_id=seat.campaign_id), audiences(seat)
    return entries if mine is None else entries.filter(audience__in=mine)


def newest(seat: Seat, *, before: int, limit: int) -> list[Entry]:
    """The page of `visible` that every visit to the table needs."""
    mine = audiences(seat) or ()
    clause = f"WHERE campaign_id = %s AND seq < %s {'AND audience IN (%s, %s)' if mine else ''}"
    return db.select(Entry, f"{clause} ORDER BY seq DESC LIMIT %s", seat.campaign_id, before, *mine, limit)


def entry_for(seat: Seat, seq: int) -> Entry:
    entry = visible(seat).filter(seq=seq).first()
    if entry is None:
        raise Http404("There is no such entry.")
    return entry
