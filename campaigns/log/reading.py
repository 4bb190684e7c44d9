"""Entries by seq, whoever may see them. The caller asks `Seat.sees` before showing any."""

from collections.abc import Iterable

from campaigns.models import Entry


def numbered(campaign_id: int, seqs: Iterable[int]) -> list[Entry]:
    return list(Entry.objects.filter(campaign_id=campaign_id, seq__in=set(seqs)).order_by("seq"))
