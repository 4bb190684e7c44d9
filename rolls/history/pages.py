"""Pages of the history, newest first. A seq marks the place, so new entries never shift a page."""

from itertools import groupby
from typing import NamedTuple

import orjson

from campaigns.log import search
from campaigns.models import Entry, GameSession, Seat
from common import db
from rolls.history.filters import Filters

# The entry that began the latest game session, as of each of some entries.
_STARTS = (
    "SELECT facts_text FROM campaigns_entry WHERE campaign_id = %s AND seq IN (SELECT ("
    "SELECT s.seq FROM campaigns_entry s WHERE s.campaign_id = e.campaign_id AND s.kind = 'session.start' "
    "AND s.seq <= e.seq ORDER BY s.seq DESC LIMIT 1) "
    "FROM campaigns_entry e WHERE campaign_id = %s AND seq IN ({}))"
)


class Stretch(NamedTuple):
    """A run of entries in a game session, or else after it. Before the first there is no session."""

    session: GameSession | None
    during: bool
    entries: list[Entry]


def find(seat: Seat, filters: Filters, *, limit: int, after: int = 0) -> list[Entry]:
    """The newest entries that match and that this seat may see."""
    wanted = filters.wanted(seat.campaign)
    return search.newest(seat, wanted._replace(first=max(wanted.first, after + 1)), limit)


def by_session(entries: list[Entry]) -> list[Stretch]:
    """For one campaign's entries, newest first."""
    if not entries:
        return []
    campaign_id, seqs = entries[0].campaign_id, [entry.seq for entry in entries]
    starts = db.run(_STARTS.format(db.places(seqs)), campaign_id, campaign_id, *seqs)
    numbers = [0, *(orjson.loads(facts)["session"] for (facts,) in starts)]
    clause = f"WHERE campaign_id = %s AND number IN ({db.places(numbers)}) ORDER BY number DESC"
    sessions = db.select(GameSession, clause, campaign_id, *numbers)

    def place(entry: Entry) -> tuple[GameSession | None, bool]:
        session = next((session for session in sessions if session.first <= entry.seq), None)
        return session, session is not None and entry.seq <= (session.last or entry.seq)

    return [Stretch(*where, list(run)) for where, run in groupby(entries, place)]
