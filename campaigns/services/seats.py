from collections.abc import Iterable
from typing import Any

from django.db.models import Q
from django.utils import timezone

from campaigns.access import Person, outranks
from campaigns.kinds import InviteRevoked, Joined, Left, RoleChanged, SeatRemoved, role_name
from campaigns.log.pen import Pen
from campaigns.log.wake import wake
from campaigns.models import Campaign, Invite, Role, Seat
from campaigns.signals import seat_succeeded
from common import db, text
from common.db import get_or_missing
from common.errors import Conflict


def occupied_seat(pen: Pen, key: str) -> Seat:
    """Load the occupied seat with this key, or raise `Missing`.

    The pen's own seat is given as the pen has it, so that the reply is drawn for its new role.
    """
    if key == pen.seat.key:
        return pen.seat
    return get_or_missing(pen.campaign.seats.exclude(user=None), key=key)


def is_last_gm(seat: Seat) -> bool:
    others = Seat.objects.filter(campaign_id=seat.campaign_id, role=Role.GM).exclude(user=None)
    return seat.is_gm and not others.exclude(pk=seat.pk).exists()


def _refuse_last_gm(seat: Seat) -> None:
    if is_last_gm(seat):
        raise Conflict("A campaign needs a GM. Make someone else a GM first, or delete the campaign.")


def change_role(pen: Pen, *, seat: str, role: str) -> None:
    pen.require(Role.GM)
    other = occupied_seat(pen, seat)
    role = role_name(role)
    if role == other.role:
        return
    _refuse_last_gm(other)
    if role == Role.GM.value and other.is_guest:
        raise Conflict(f"{other.name} is a guest, and must choose a password before becoming a GM.")
    pen.append(RoleChanged(seat=other.key, before=role_name(other.role), after=role))
    if outranks(other.role, role):
        _revoke_ways_back(pen, other, role)
    db.update(other, role=role)


def _revoke_ways_back(pen: Pen, lowered: Seat, role: str) -> None:
    """Revoke the links that someone may have kept, and that would give them more than their new role."""
    higher = Q(role__in=[each for each in Role.values if outranks(each, role)])
    # Only a GM sees the links that let a guest back in.
    for_guests = Q(seat__user__isnull=False)
    kept = pen.campaign.invites.filter(higher | for_guests if lowered.is_gm else higher & ~for_guests)
    for invite in kept.filter(expires__gt=timezone.now()).order_by("pk"):
        pen.append(InviteRevoked(invite=invite.key, role=role_name(invite.role)))
    kept.delete()


def remove(pen: Pen, *, seat: str) -> None:
    """Remove a person from the campaign, and delete the invites that could let them back in."""
    pen.require(Role.GM)
    other = occupied_seat(pen, seat)
    _refuse_last_gm(other)
    pen.append(SeatRemoved(seat=other.key))
    # Any link that they have seen would let them straight back in.
    links = pen.campaign.invites
    (links.all() if other.is_gm else links.filter(seat=None)).delete()
    vacate(other)


def leave(pen: Pen) -> None:
    """Give up the acting seat and log it. The last GM cannot."""
    _refuse_last_gm(pen.seat)
    pen.append(Left(seat=pen.seat.key))
    if pen.seat.is_gm:  # They may have kept a link that signs in as a guest.
        pen.campaign.invites.filter(seat__user__isnull=False).delete()
    vacate(pen.seat)


def name_at_table(campaign: Campaign, name: str, user: Person) -> str:
    """Return what a table calls this person. A guest there may have the same name, so it may be numbered."""
    others = campaign.seats.exclude(user=None).exclude(user_id=user.pk)
    return text.told_apart(name, others.values_list("name", flat=True))


def take(campaign: Campaign, seat: Seat, *, user: Person, role: str, succeeding: Seat | None = None) -> Seat:
    """Seat someone in a new seat or their own. The caller holds the lock.

    They also get the characters of the empty seat that they are `succeeding`, and nothing else of it.
    """
    returning = seat.pk is not None
    if seat.user_id is None:
        seat.seen = campaign.seq
        seat.also_seen = []
    seat.campaign = campaign
    seat.name = name_at_table(campaign, user.get_username(), user)
    seat.role = role
    seat.user_id = user.pk
    seat.former_user_id = None
    seat.save()
    campaign.invites.filter(seat=seat).delete()
    characters_of = ""
    if succeeding and succeeding != seat:
        campaign.invites.filter(seat=succeeding, same_person=False).delete()
        seat_succeeded.send(Seat, empty=succeeding, heir=seat)
        characters_of = succeeding.key
    joined = Joined(seat=seat.key, role=role_name(role), old_seat=returning, characters_of=characters_of)
    Pen(seat).append(joined)
    return seat


def wake_campaigns_of(users: Iterable[Any]) -> None:
    """Wake these people's campaigns, so that their streams check their sign-ins at once."""
    for campaign_id in Seat.objects.filter(user__in=users).values_list("campaign_id", flat=True):
        wake(campaign_id)


def vacate(seat: Seat) -> None:
    """Empty a seat, remembering who held it so that they can get it back."""
    Invite.objects.filter(seat=seat).delete()  # A guest's way back in.
    db.update(seat, user_id=None, former_user_id=seat.user_id)
