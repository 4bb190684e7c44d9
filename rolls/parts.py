"""The live parts about rolls."""

from django.template.loader import render_to_string

from campaigns.access import names
from campaigns.live.parts import Reader, content, part
from campaigns.log.kinds import MAX_SEQ
from campaigns.log.reading import numbered
from campaigns.log.tasks import borrowers
from common.text import whole_number
from rolls.feed.markup import items
from rolls.history.filters import Filters
from rolls.history.views import arrivals_context, recap_context
from rolls.pending import pending_calls
from rolls.views import entry as entry_views


def seq_in(key: str) -> int:
    return whole_number(key, field="seq", low=1, high=MAX_SEQ)


@part("calls", "calls", "entry", "sheet")
def calls(reader: Reader) -> str:
    seat = reader.seat
    context = {"seat": seat, "campaign": seat.campaign, "calls": pending_calls(seat)}
    return render_to_string("rolls/_calls.html", context)


@part("item", "entry:*")
def item(reader: Reader, seq: str) -> str:
    """An amended entry wherever the page lists it and, once it is struck, those that showed its task."""
    seat = reader.seat
    entries = numbered(seat.campaign_id, [seq_in(seq)])
    if entries and entries[0].struck:
        entries += borrowers(entries[0])
    in_sight = [entry for entry in entries if seat.sees(entry.audience)]
    return "".join(items(in_sight, names(seat.campaign_id), seat.campaign.key))


@part("entry_page", "entry", "calls", "seats")
def entry_page(reader: Reader, seq: str) -> str:
    return content("rolls/entry.html", entry_views.context(reader.seat, seq_in(seq)))


@part("open_recap", "log")
@part("recap", "entry", "sessions", "seats")
def recap(reader: Reader, number: str) -> str:
    return content("history/recap.html", recap_context(reader.seat, seq_in(number), reader.origin))


@part("arrivals", "log")
def arrivals(reader: Reader) -> str:
    context = arrivals_context(reader.seat, Filters.sent(reader.query))
    return render_to_string("history/_arrivals.html", context)
