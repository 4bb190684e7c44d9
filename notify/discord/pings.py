"""Whom the channel may call back. Everyone there sees a ping, so it is only ever for an open entry."""

from collections import defaultdict
from typing import NamedTuple

from django.db.models import F

from campaigns.models import Campaign, Role
from notify.waiting.items import waiting_for

# For one entry, so that they fit in a message beside it.
MOST = 40
_REASONS = {"turn": "It is your turn", "call": "The GM asks for a roll", "mention": "You were mentioned"}


class Ping(NamedTuple):
    reason: str
    ids: list[str]


def pings_in(campaign: Campaign) -> dict[int, Ping]:
    """Return whom to ping and why, by the seq of the entry that began the wait.

    The caller leaves out any whose entry is not open.
    """
    given = campaign.seats.filter(user__discord_ids__campaign=campaign)
    seats = list(given.annotate(number=F("user__discord_ids__number")).order_by("pk"))
    numbers = {seat.pk: seat.number for seat in seats}
    for seat in seats:
        if seat.is_gm:  # As a GM, they would be pinged or passed over because of a hidden NPC's turn.
            seat.role = Role.PLAYER.value
    found = defaultdict(list)
    mentioned = set()
    for item in waiting_for(seats):
        # One ping is enough until they have read the story.
        if item.kind in _REASONS and not (item.kind == "mention" and item.seat in mentioned):
            found[item.seq, item.kind].append(numbers[item.seat.pk])
        if item.kind == "mention":
            mentioned.add(item.seat)
    return {seq: Ping(_REASONS[kind], [*dict.fromkeys(ids)][:MOST]) for (seq, kind), ids in found.items()}
