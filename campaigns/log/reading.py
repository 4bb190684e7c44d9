"""Entries by seq, whoever may see them. The caller asks `visibility` before showing any."""

from collections.abc import Iterable

from campaigns.models import Entry
from common import db


def following(campaign_id: int, cursor: int, limit: int) -> list[Entry]:
    clause = "WHERE campaign_id = %s AND seq > %s ORDER BY seq LIMIT %s"
    return db.select(Entry, clause, campaign_id, cursor, limit)


def numbered(campaign_id: int, seqs: Iterable[int]) -> list[Entry]:
    if not (wanted := sorted(set(seqs))):
        return []
    clause = f"WHERE campaign_id = %s AND seq IN ({db.places(wanted)}) ORDER BY seq"
    return db.select(Entry, clause, campaign_id, *wanted)
