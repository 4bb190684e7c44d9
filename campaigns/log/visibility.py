"""Entries as one seat may see them."""

from django.http import Http404

from campaigns.kinds import Struck
from campaigns.models import Entry, Seat


def newest(seat: Seat, *, before: int, limit: int) -> list[Entry]:
    """A page of the feed, which leaves out the strikes that one action made by the hundred."""
    entries = Entry.objects.visible_to(seat).exclude(kind=Struck.kind, facts_text__contains='"bulk":true')
    return list(entries.filter(seq__lt=before).order_by("-seq")[:limit])


def entry_for(seat: Seat, seq: int) -> Entry:
    entry = Entry.objects.visible_to(seat).filter(seq=seq).first()
    if entry is None:
        raise Http404("There is no such entry.")
    return entry
