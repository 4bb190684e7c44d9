"""Deleting an account. Its seats stay, empty and nameless, because entries name them."""

import time
from collections.abc import Mapping
from typing import NamedTuple

from django.db.models import Q, QuerySet

from campaigns.kinds import SeatRenamed, SeatStruck
from campaigns.log.amend import strike_in_bulk
from campaigns.log.pen import Pen, pen_for
from campaigns.models import Campaign, Role, Seat
from campaigns.services.campaigns import PAUSE_SECONDS, delete_in_batches, mark_for_deletion, purge
from campaigns.services.seats import change_role, is_last_gm, leave
from characters.erasing import erase_sheet
from common import db
from common.errors import Conflict
from common.jobs.running import progress
from twofold.accounts.models import User
from twofold.accounts.written import entries_of, needs_striking
from world.erasing import erase_writing

STRIKE_BATCH = 20


class Charge(NamedTuple):
    """A campaign whose only GM is this person. With nobody else in it, it is deleted with them."""

    campaign: Campaign
    others: list[Seat]


def charges_of(user: User) -> list[Charge]:
    run = Campaign.objects.filter(seats__user=user, seats__role=Role.GM).order_by("pk")
    charges = {campaign.pk: Charge(campaign, []) for campaign in run}
    for seat in (
        Seat.objects.filter(campaign__in=charges, user__isnull=False).exclude(user=user).order_by("pk")
    ):
        charges[seat.campaign_id].others.append(seat)
    return [charge for charge in charges.values() if not any(seat.is_gm for seat in charge.others)]


def _heir(charge: Charge, heirs: Mapping[str, str]) -> str:
    """Never chosen for them, because a GM sees every hidden roll, note and NPC."""
    heir = heirs.get(charge.campaign.key, "")
    if heir not in (seat.key for seat in charge.others):
        raise Conflict(
            f"You are the only GM of “{charge.campaign.name}”. Choose its next GM, or delete it first.",
            field=f"heir-{charge.campaign.key}",
        )
    return heir


def _seats(user: User) -> QuerySet[Seat]:
    theirs = Seat.objects.filter(Q(user=user) | Q(former_user=user), campaign__deleting=False)
    return theirs.order_by("campaign_id")


def delete_account(*, user: User, strike: bool, heirs: Mapping[str, str]) -> None:
    """`heirs` gives the key of the next GM's seat, by campaign key.

    It works in short transactions, and the account goes last, so that it is there to try again after a stop.
    """
    alone = set()
    for charge in charges_of(user):
        if charge.others:
            _heir(charge, heirs)
        else:
            alone.add(charge.campaign.pk)
    for seat in _seats(user):
        struck_to = strike_words_of(seat) if strike and seat.campaign_id not in alone else 0
        with db.atomic():
            pen = pen_for(seat)
            if user.pk not in (pen.seat.user_id, pen.seat.former_user_id):
                continue  # Someone has just taken this empty seat.
            others = list(pen.campaign.seats.exclude(user=None).exclude(pk=seat.pk))
            if pen.seat.user_id and not others:
                mark_for_deletion(pen.campaign)
            else:
                if strike:
                    _finish_striking(pen, after=struck_to)
                if pen.seat.user_id and is_last_gm(pen.seat):
                    change_role(pen, seat=_heir(Charge(pen.campaign, others), heirs), role=Role.GM.value)
                _give_up(pen)
        if pen.campaign.deleting:
            purge(pen.campaign)
    delete_in_batches(User.objects.filter(pk=user.pk))


def strike_words_of(seat: Seat) -> int:
    """Returns the seq up to which the seat has no words left."""
    erase_writing(seat)
    reached = 0
    for batch in entries_of(seat):
        due, reached = [entry.seq for entry in batch if needs_striking(entry)], batch[-1].seq
        progress(reached, seat.campaign.seq)
        for start in range(0, len(due), STRIKE_BATCH):
            with db.atomic():
                pen = pen_for(seat)
                strike_in_bulk(pen.campaign, pen.seat, due[start : start + STRIKE_BATCH])
            time.sleep(PAUSE_SECONDS)
    for key in seat.characters.values_list("key", flat=True):
        with db.atomic():
            pen = pen_for(seat)
            for character in seat.characters.filter(key=key):
                erase_sheet(pen, character)
    return reached


def _finish_striking(pen: Pen, *, after: int) -> None:
    """Whatever was written during the long part."""
    erase_writing(pen.seat, after=after)
    for batch in entries_of(pen.seat, after=after):
        strike_in_bulk(pen.campaign, pen.seat, [entry.seq for entry in batch if needs_striking(entry)])
        written_on = {entry.character for entry in batch}
        for character in pen.seat.characters.filter(key__in=written_on):
            erase_sheet(pen, character)
    pen.append(SeatStruck(seat=pen.seat.key))


def _give_up(pen: Pen) -> None:
    # Numbered, so that history still tells two such people apart.
    number = pen.campaign.seats.filter(pk__lte=pen.seat.pk).count()
    db.update(pen.seat, name=f"Former member {number}", since=pen.campaign.seq)
    if pen.seat.user_id:
        leave(pen)
    else:
        pen.append(SeatRenamed(seat=pen.seat.key))
