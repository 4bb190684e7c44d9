"""Finding entries by their columns and words."""

from collections.abc import Mapping
from typing import NamedTuple

from campaigns import db
from campaigns.log.visibility import audiences
from campaigns.models import Entry, Seat


class Wanted(NamedTuple):
    """The entries from `first` to `last` that have one of the values for each column, and every word."""

    first: int
    last: int
    columns: Mapping[str, tuple[str, ...]]
    words: tuple[str, ...] = ()


def condition(seat: Seat, wanted: Wanted) -> tuple[str, list[str]]:
    """SQL that judges one entry, leaving its campaign and seq to the caller."""
    columns = {**wanted.columns, **({"audience": mine} if (mine := audiences(seat)) else {})}
    # Joined to '' so that neither database leaves the caller's seqs for a column's own index.
    tests = [f"\"{column}\" || '' IN ({db.places(values)})" for column, values in columns.items()]
    tests += [f"{'instr' if db.is_sqlite() else 'strpos'}(search, %s) > 0"] * len(wanted.words)
    params = [value for values in columns.values() for value in values]
    return " AND ".join(tests) or "TRUE", [*params, *wanted.words]


def newest(seat: Seat, wanted: Wanted, limit: int) -> list[Entry]:
    tests, params = condition(seat, wanted)
    clause = f"WHERE campaign_id = %s AND seq BETWEEN %s AND %s AND {tests} ORDER BY seq DESC LIMIT %s"
    return db.select(Entry, clause, seat.campaign_id, wanted.first, wanted.last, *params, limit)
