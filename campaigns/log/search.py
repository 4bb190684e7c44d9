"""Finding entries by their columns and words: a scan, in reads short enough to hold up no roll."""

from typing import NamedTuple

from django.db.models import QuerySet

from campaigns.models import Entry

BATCH = 10_000


class Wanted(NamedTuple):
    """Those of some entries that lie from `first` to `last`. Each read narrows the bounds."""

    entries: QuerySet[Entry]
    first: int
    last: int


def newest(wanted: Wanted, limit: int) -> list[Entry]:
    entries = wanted.entries.order_by("-seq")
    found: list[Entry] = []
    for last in range(wanted.last, wanted.first - 1, -BATCH):
        found += entries.filter(seq__range=(max(wanted.first, last - BATCH + 1), last))[: limit - len(found)]
        if len(found) == limit:
            break
    return found
