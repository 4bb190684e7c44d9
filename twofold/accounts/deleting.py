"""Deleting an account. Its seats stay, empty and nameless, because entries name them."""

import time
from collections.abc import Mapping
from typing import NamedTuple

from django.db.models import Q, QuerySet

from campaigns.kinds import Joined, SeatRenamed, SeatStruck
from campaigns.log.amend import strike_in_bulk
from campaigns.log.format import TABLE
from campaigns.log.pen import Pen, pen_for
from campaigns.log.reading import in_order
from campaigns.models import Campaign, Entry, Role, Seat
from campaigns.services.campaigns import PAUSE_SECONDS, delete_in_batches, mark_for_deletion, purge
from campaigns.services.seats import change_role, is_last_gm, leave
from characters.erasing import erase_sheets
from common import db
from common.errors import Conflict
from common.jobs.running import progress
from twofold.accounts.models import DeletedAccount, User
from twofold.backups.recording import record_deletion
from world.erasing import erase_writing

STRIKE_BATCH = 20


class RunAlone(NamedTuple):
    """A campaign whose only GM is this person. With nobody else in it, it is deleted with them."""

    campaign: Campaign
    others: list[Seat]

    @property
    def heirs(self) -> list[Seat]:
        """Those who could be its next GM."""
        return [seat for seat in self.others if not seat.is_guest]


def campaigns_run_alone(user: User) -> list[RunAlone]:
    """List the campaigns whose only GM is this person."""
    run = Campaign.objects.filter(seats__user=user, seats__role=Role.GM).order_by("pk")
    run_alone = {campaign.pk: RunAlone(campaign, []) for campaign in run}
    others = Seat.objects.filter(campaign__in=run_alone, user__isnull=False).exclude(user=user)
    for seat in others.select_related("user").order_by("pk"):
        run_alone[seat.campaign_id].others.append(seat)
    return [alone for alone in run_alone.values() if not any(seat.is_gm for seat in alone.others)]


def _next_gm(alone: RunAlone, heirs: Mapping[str, str]) -> str:
    """Return the key of the seat chosen as the next GM, and refuse if there is none.

    It is never chosen for them, because a GM sees every hidden roll, note and NPC.
    """
    heir = heirs.get(alone.campaign.key, "")
    if heir not in (seat.key for seat in alone.heirs):
        raise Conflict(
            f"You are the only GM of “{alone.campaign.name}”. Choose its next GM, or delete it first.",
            field=f"heir-{alone.campaign.key}",
        )
    return heir


def _seats(user: User) -> QuerySet[Seat]:
    """The seats that a user holds or has left, outside campaigns that are being deleted."""
    theirs = Seat.objects.filter(Q(user=user) | Q(former_user=user), campaign__deleting=False)
    return theirs.order_by("campaign_id")


def delete_account(*, user: User, strike: bool, heirs: Mapping[str, str]) -> None:
    """Delete an account. `heirs` gives the key of the next GM's seat, by campaign key.

    They leave every campaign first, so that they write nothing behind the erasing. It works in short
    transactions, and the account goes last, so that it is there to try again after a stop.
    """
    for alone in campaigns_run_alone(user):
        if alone.others:
            _next_gm(alone, heirs)
    while True:
        for seat in _seats(user).filter(user=user):
            _leave(seat, heirs)
        for seat in _seats(user).filter(user=None):
            _forget(seat, strike=strike)
        delete_in_batches(user.receipts.all())
        with db.atomic():
            still_here = User.objects.select_for_update().filter(pk=user.pk).first()
            if still_here is None:
                return
            if not _seats(user).exists():  # Or else they have just followed an invite.
                record_deletion(DeletedAccount.objects.create(traces=still_here.traces, struck=strike))
                still_here.delete()
                return


def _leave(seat: Seat, heirs: Mapping[str, str]) -> None:
    """Leave a campaign, handing it to its next GM if need be, or delete it if nobody else is in it."""
    with db.atomic():
        pen = pen_for(seat)
        if pen.seat.user_id != seat.user_id:
            return
        others = list(pen.campaign.seats.exclude(user=None).exclude(pk=seat.pk))
        if not others:
            mark_for_deletion(pen.campaign)
        else:
            if is_last_gm(pen.seat):
                change_role(pen, seat=_next_gm(RunAlone(pen.campaign, others), heirs), role=Role.GM.value)
            db.update(pen.seat, name=_anonymous_name(pen.seat))
            leave(pen)
    if pen.campaign.deleting:
        purge(pen.campaign)


def _anonymous_name(seat: Seat) -> str:
    """Return the name for a deleted account's seat, numbered so that history tells two such people apart."""
    return f"Former member {seat.campaign.seats.filter(pk__lte=seat.pk).count()}"


def _forget(seat: Seat, *, strike: bool) -> None:
    """Ends the tie between an empty seat and its person, unless someone has sat in it meanwhile."""
    joinings = seat.written().filter(kind=Joined.kind)
    joined = joinings.count()
    if strike:
        strike_words_of(seat)
    with db.atomic():
        pen = pen_for(seat)
        if pen.seat.user_id is None and joinings.count() == joined:
            empty_for_good(pen, struck=strike)


def empty_for_good(pen: Pen, *, struck: bool) -> None:
    """Takes the name and the account off the pen's own seat, which is empty."""
    if struck:
        pen.append(SeatStruck(seat=pen.seat.key))
    if pen.seat.name != _anonymous_name(pen.seat):
        pen.append(SeatRenamed(seat=pen.seat.key))
    db.update(pen.seat, name=_anonymous_name(pen.seat), former_user=None)


def strike_words_of(seat: Seat) -> None:
    """Erases all that an empty seat's person wrote."""
    erase_writing(seat)
    erase_sheets(seat)
    for batch in in_order(seat.written()):
        due = [entry.seq for entry in batch if _needs_striking(entry)]
        progress(batch[-1].seq, seat.campaign.seq)
        for start in range(0, len(due), STRIKE_BATCH):
            with db.atomic():
                pen = pen_for(seat)
                strike_in_bulk(pen.campaign, pen.seat, due[start : start + STRIKE_BATCH])
            time.sleep(PAUSE_SECONDS)


def _needs_striking(entry: Entry) -> bool:
    """Say whether an entry is unstruck, and either has words or is hidden.

    Strikes are open, so striking only the hidden entries that have words would say which do.
    """
    return not entry.struck and bool(entry.words or entry.audience != TABLE)
