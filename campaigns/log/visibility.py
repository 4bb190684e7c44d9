"""Entries as one seat's pages show them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import cast

from django.db.models import Exists, IntegerField, JSONField, OuterRef, Q, QuerySet
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Cast

from campaigns.kinds import Amendment, Struck, Voided
from campaigns.log.lookups import has_fact
from campaigns.models import Entry, Seat
from common.errors import Missing

# The log's format has these open, even when their target is hidden.
_ALWAYS_OPEN = (Voided.kind, Struck.kind)
# In this order, so that SQLite searches the facts of strikes alone.
_STRUCK_IN_BULK = Q(kind=Struck.kind) & has_fact(Struck, "bulk")


@lru_cache(maxsize=1024)  # Building it anew would add 7% to a page of the history.
def _has_no_hidden_target(audiences: tuple[str, ...], steps: int = 2) -> Q:
    """Build the condition that leaves out voids and strikes of what these audiences cannot see.

    Two steps are enough: the longest way is from a strike, through a void, to its roll.
    """
    seq = Cast(KeyTextTransform("target", Cast(OuterRef("facts_text"), JSONField())), IntegerField())
    target = Entry.objects.filter(campaign_id=OuterRef("campaign_id"), seq=seq, audience__in=audiences)
    if steps > 1:
        target = target.filter(_has_no_hidden_target(audiences, steps - 1))
    return ~Q(kind__in=_ALWAYS_OPEN) | Q(Exists(target))


def in_the_history(seat: Seat, *conditions: Q) -> QuerySet[Entry]:
    """The entries that a seat is told of. A void or a strike is only for those who see its target."""
    # The conditions come first, because SQLite tests in order and they turn most entries away.
    entries = Entry.objects.filter(*conditions).visible_to(seat)
    if seat.audiences is None:
        return entries
    return entries.filter(_has_no_hidden_target(tuple(seat.audiences)))


def visible_among(seat: Seat, entries: Sequence[Entry]) -> list[Entry]:
    """Filter loaded entries by the rule of `in_the_history`. A target not among them costs a query."""
    seen = [entry for entry in entries if seat.sees(entry.audience)]
    if seat.audiences is None:
        return seen
    targets = {each.seq: cast(Amendment, each.facts).target for each in seen if each.kind in _ALWAYS_OPEN}
    told = {entry.seq for entry in seen} - targets.keys()
    if earlier := {*targets.values()} - {entry.seq for entry in entries}:
        loaded = list(Entry.objects.filter(campaign_id=seat.campaign_id, seq__in=earlier))
        told.update(entry.seq for entry in visible_among(seat, loaded))
    for seq, target in sorted(targets.items()):
        if target in told:
            told.add(seq)
    return [entry for entry in seen if entry.seq in told]


def newest(seat: Seat, *, before: int, limit: int) -> list[Entry]:
    """Return the entries before a seq, newest first, without the strikes that one action made by the hundred.

    They are sifted once loaded, because `in_the_history` takes Django longer to build than a page to read.
    """
    entries = Entry.objects.visible_to(seat).exclude(_STRUCK_IN_BULK).order_by("-seq")
    found: list[Entry] = []
    while len(found) < limit:
        batch = list(entries.filter(seq__lt=before)[:limit])
        found += visible_among(seat, batch)
        if len(batch) < limit:
            break
        before = batch[-1].seq
    return found[:limit]


def entry_for(seat: Seat, seq: int) -> Entry:
    """Load an entry of this seat's history, or raise `Missing`."""
    entry = in_the_history(seat, Q(seq=seq)).first()
    if entry is None:
        raise Missing("There is no such entry.")
    return entry
