"""The live parts about rolls."""

from django.template.loader import render_to_string

from campaigns.access import names
from campaigns.live.parts import Reader, part
from campaigns.log.kinds import MAX_SEQ
from campaigns.log.visibility import entry_for
from common.text import whole_number
from rolls.feed.markup import items
from rolls.pending import pending_calls


def seq_in(key: str) -> int:
    return whole_number(key, field="seq", low=1, high=MAX_SEQ)


@part("calls", "calls", "entry", "sheet")
def calls(reader: Reader) -> str:
    seat = reader.seat
    context = {"seat": seat, "campaign": seat.campaign, "calls": pending_calls(seat)}
    return render_to_string("rolls/_calls.html", context)


@part("item", "entry:*")
def item(reader: Reader, seq: str) -> str:
    """An entry that has been amended, wherever the page lists it."""
    seat = reader.seat
    return "".join(items([entry_for(seat, seq_in(seq))], names(seat.campaign_id), seat.campaign.key))
