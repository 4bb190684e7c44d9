"""Finding entries by their columns and words: a scan, in reads short enough to hold up no roll."""

from collections.abc import Mapping
from typing import NamedTuple

from django.db.models import QuerySet

from campaigns.models import Entry, Seat

BATCH = 5000


class Wanted(NamedTuple):
    """The entries from `first` to `last` that have one of the values for each column, and every word."""

    first: int
    last: int
    columns: Mapping[str, tuple[str, ...]]
    words: tuple[str, ...] = ()


def matching(seat: Seat, wanted: Wanted) -> QuerySet[Entry]:
    """For reading through in batches. It leaves `first` and `last` to the caller."""
    entries = Entry.objects.visible_to(seat)
    entries = entries.filter(**{f"{column}__in": values for column, values in wanted.columns.items()})
    for word in wanted.words:
        entries = entries.filter(search__contains=word)
    return entries


def newest(seat: Seat, wanted: Wanted, limit: int) -> list[Entry]:
    """The newest wanted entries that this seat may see."""
    entries = matching(seat, wanted).order_by("-seq")
    found: list[Entry] = []
    for last in range(wanted.last, wanted.first - 1, -BATCH):
        found += entries.filter(seq__range=(max(wanted.first, last - BATCH + 1), last))[: limit - len(found)]
        if len(found) == limit:
            break
    return found
