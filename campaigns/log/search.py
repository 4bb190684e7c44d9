"""Finding entries by their columns and words: a scan, in reads short enough to hold up no roll."""

import time
from contextlib import nullcontext
from typing import NamedTuple

from django.db.models import QuerySet

from campaigns.models import Entry
from common import db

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
        batch = entries.filter(seq__range=(max(wanted.first, last - BATCH + 1), last))
        # A long scan takes turns with SQLite's writers, who would otherwise never find it between two reads.
        with db.atomic() if last < wanted.last and db.is_sqlite() else nullcontext():
            found += batch[: limit - len(found)]
        if len(found) == limit:
            break
        time.sleep(0)  # Hands over the GIL.
    return found
