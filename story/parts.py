"""The live parts of the feed."""

import re

from django.db.models import Q

from campaigns.access import names
from campaigns.live.parts import Reader, part
from campaigns.log.format import GMS, KEY, TABLE
from campaigns.log.kinds import MAX_SEQ
from campaigns.log.reading import numbered
from campaigns.log.tasks import borrowers
from campaigns.models import Entry, Seat
from common.text import whole_number
from rolls.models import Ask
from story.feed import pages
from story.feed.markup import items
from story.feed.threads import Thread, threads_of, visible_threads
from story.posts import holding
from story.stars.counting import starrers_of

MOST_REDRAWN = 10


def seq_in(key: str) -> int:
    """Parse a part's key as a number from 1 up, such as an entry's."""
    return whole_number(key, field="seq", low=1, high=MAX_SEQ)


@part("item", "entry:*", keys=1)
def item(reader: Reader, seq: str) -> str:
    """Redraw an amended entry wherever it is listed, any post that holds it, and what showed its task."""
    seat = reader.seat
    entries = numbered(seat.campaign_id, [seq_in(seq)])
    if entries and entries[0].struck:
        entries += borrowers(entries[0])
    if entries and entries[0].revealed:  # Its void or strike has come into sight with it.
        entries += numbered(seat.campaign_id, [seq for seq in (entries[0].voided, entries[0].struck) if seq])
    entries += holding(entries)
    in_sight = [entry for entry in entries if seat.sees(entry.audience)]
    return "".join(items(in_sight, names(seat.campaign_id), seat))


@part("feed_look", "seats", "roster", "notes", "summary", personal_to=lambda campaign_id: ())
def feed_look(reader: Reader) -> str:
    """Has the page fetch its feed again, since its names, faces, links or handouts may have changed."""
    return '<data id="feed-look" hidden></data>'


def _threads_at(campaign_id: int, call: str) -> list[Thread]:
    """Find the thread of a call, which is named by the seq of any of its entries or by its key."""
    log = Entry.objects.filter(campaign_id=campaign_id)
    if re.fullmatch(KEY, call):
        asks = Ask.objects.filter(call__campaign_id=campaign_id, call__key=call)
        return threads_of(campaign_id, list(log.filter(seq__in=asks.values("seq"))))
    return threads_of(campaign_id, list(log.filter(seq=seq_in(call))))


def _asked_privately(campaign_id: int, call: str) -> list[int]:
    """Return the ids of the seats that have a private entry in this call, or of all if it has stars."""
    threads = _threads_at(campaign_id, call)
    seats = Seat.objects.filter(campaign_id=campaign_id).values_list("pk", flat=True)
    if starrers_of(entry for thread in threads for entry in thread.results):
        return list(seats)
    audiences = {entry.audience for thread in threads for entry in thread.entries} - {TABLE, GMS}
    return list(seats.filter(key__in=audiences))


def _call_items(seat: Seat, threads: list[Thread]) -> str:
    """Draw as feed items what this seat can see of these calls."""
    return "".join(drawn.item for drawn in pages.draw(seat, [], visible_threads(seat, threads)))


@part("call", "asked:*", "call:*", "entry:*", keys=1, personal_to=_asked_privately)
def whole_call(reader: Reader, call: str) -> str:
    """Draw a call with its answers, as the feed shows it."""
    return _call_items(reader.seat, _threads_at(reader.seat.campaign_id, call))


@part("stalled_calls", "roster")
def stalled_calls(reader: Reader) -> str:
    """Redraw the calls that may have stopped waiting for a hidden or retired character.

    No entry of the call's own says so.
    """
    seat = reader.seat
    # Whether a hidden character has answered is a secret, so it must not bear on which calls are drawn.
    hidden_since = Q(audience=TABLE, character__hidden=True)
    unanswered = Q(answer=None) & (Q(call__open=True) | Q(character__retired=True))
    asks = Ask.objects.filter(hidden_since | unanswered, call__campaign_id=seat.campaign_id)
    told = Entry.objects.visible_to(seat).filter(seq__in=asks.values("seq")).order_by("-seq")[:MOST_REDRAWN]
    return _call_items(seat, threads_of(seat.campaign_id, list(told)))
