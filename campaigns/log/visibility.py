"""Entries as one seat may see them."""

from django.db.models import QuerySet
from django.http import Http404

from campaigns.kinds import Struck
from campaigns.models import Entry, Seat


def _in_the_feed(seat: Seat) -> QuerySet[Entry]:
    """It leaves out the strikes that one action made by the hundred."""
    return Entry.objects.visible_to(seat).exclude(kind=Struck.kind, facts_text__contains='"bulk":true')


def newest(seat: Seat, *, before: int, limit: int) -> list[Entry]:
    return list(_in_the_feed(seat).filter(seq__lt=before).order_by("-seq")[:limit])


def oldest(seat: Seat, *, after: int, limit: int) -> list[Entry]:
    return list(_in_the_feed(seat).filter(seq__gt=after).order_by("seq")[:limit])


def entry_for(seat: Seat, seq: int) -> Entry:
    entry = Entry.objects.visible_to(seat).filter(seq=seq).first()
    if entry is None:
        raise Http404("There is no such entry.")
    return entry
