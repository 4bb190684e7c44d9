"""Entries by seq, whoever may see them. The caller asks `Seat.sees` before showing any."""

from collections.abc import Iterable, Iterator

from django.db.models import QuerySet

from campaigns.models import Entry

READ_BATCH = 200


def numbered(campaign_id: int, seqs: Iterable[int]) -> list[Entry]:
    """Load the entries that have these seqs, oldest first."""
    return list(Entry.objects.filter(campaign_id=campaign_id, seq__in=set(seqs)).order_by("seq"))


def in_order(entries: QuerySet[Entry], after: int = 0) -> Iterator[list[Entry]]:
    """Some of one campaign's entries, oldest first, in reads too short to hold up a roll."""
    while batch := list(entries.filter(seq__gt=after).order_by("seq")[:READ_BATCH]):
        yield batch
        after = batch[-1].seq
