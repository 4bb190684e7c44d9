"""Entries by seq, whoever may see them. The caller asks `Seat.sees` before showing any."""

from collections.abc import Iterable

from django.db.models import QuerySet

from campaigns.models import Entry
from common.queries import prepared


@prepared
def numbered(campaign_id: int, seqs: Iterable[int]) -> QuerySet[Entry]:
    return Entry.objects.filter(campaign_id=campaign_id, seq__in=seqs).order_by("seq")


@prepared
def following(campaign_id: int, cursor: int, /, *, limit: int) -> QuerySet[Entry]:
    return Entry.objects.filter(campaign_id=campaign_id, seq__gt=cursor).order_by("seq")[:limit]
