"""Entries as one seat may see them."""

from django.db.models import Exists, IntegerField, JSONField, OuterRef, Q, QuerySet
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Cast
from django.http import Http404

from campaigns.kinds import Struck
from campaigns.models import Entry, Seat

# In this order, so that SQLite searches the facts of strikes alone.
_STRUCK_IN_BULK = Q(kind=Struck.kind) & Q(facts_text__contains='"bulk":true')


def in_the_history(seat: Seat, *conditions: Q) -> QuerySet[Entry]:
    """A strike that the feed keeps quiet, such as a whisper's, is only for those who see its target."""
    # The conditions come first, because SQLite tests in order and they turn most entries away.
    entries = Entry.objects.filter(*conditions).visible_to(seat)
    if seat.is_gm:
        return entries
    target = Cast(KeyTextTransform("target", Cast(OuterRef("facts_text"), JSONField())), IntegerField())
    return entries.filter(~_STRUCK_IN_BULK | Exists(Entry.objects.visible_to(seat).filter(seq=target)))


def _in_the_feed(seat: Seat) -> QuerySet[Entry]:
    """It leaves out the strikes that one action made by the hundred."""
    return Entry.objects.visible_to(seat).exclude(_STRUCK_IN_BULK)


def newest(seat: Seat, *, before: int, limit: int) -> list[Entry]:
    return list(_in_the_feed(seat).filter(seq__lt=before).order_by("-seq")[:limit])


def oldest(seat: Seat, *, after: int, limit: int) -> list[Entry]:
    return list(_in_the_feed(seat).filter(seq__gt=after).order_by("seq")[:limit])


def entry_for(seat: Seat, seq: int) -> Entry:
    entry = Entry.objects.visible_to(seat).filter(seq=seq).first()
    if entry is None:
        raise Http404("There is no such entry.")
    return entry
