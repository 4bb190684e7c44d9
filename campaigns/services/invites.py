from datetime import timedelta

from django.contrib.auth import get_user_model
from django.utils import timezone

from campaigns.access import Person, invite_with, outranks
from campaigns.kinds import GuestLinkMade, InviteMade, InviteRevoked, Left, role_name
from campaigns.log.append import lock
from campaigns.log.pen import Pen
from campaigns.models import Invite, Role, Seat
from campaigns.services.seats import is_last_gm, occupied_seat, take, vacate
from common import db, text
from common.db import get_or_missing
from common.errors import Conflict, Forbidden

DAYS = 7
MAX_DAYS = 365
GUEST_LINK_DAYS = 3


def create_invite(
    pen: Pen, *, role: str, days: int | str = DAYS, seat: str = "", same_person: bool = False
) -> Invite:
    """Make an invite for a role, lasting some days.

    With `seat`, it gives one person that empty seat's characters, or the `same_person` their seat back.
    """
    pen.require(Role.GM)
    days = text.whole_number(str(days), field="days", low=1, high=MAX_DAYS)
    seat = text.clean(seat, field="seat")
    empty = get_or_missing(pen.campaign.seats, key=seat, user=None) if seat else None
    invite = pen.campaign.invites.create(
        role=role_name(role),
        expires=timezone.now() + timedelta(days=days),
        seat=empty,
        same_person=same_person and empty is not None,
    )
    pen.append(InviteMade(invite=invite.key, role=role_name(role), days=days))
    return invite


def create_guest_link(pen: Pen, *, seat: str) -> Invite:
    """Make a link that signs a guest of this campaign in, once. It replaces their last."""
    pen.require(Role.GM)
    held = occupied_seat(pen, seat)
    if not held.is_guest:
        raise Conflict(f"{held.name} has a password, and signs in with that. Only a guest gets a link.")
    pen.campaign.invites.filter(seat=held).delete()
    pen.append(GuestLinkMade(seat=held.key))
    expires = timezone.now() + timedelta(days=GUEST_LINK_DAYS)
    return pen.campaign.invites.create(role=held.role, expires=expires, seat=held, same_person=True)


def revoke_invite(pen: Pen, *, key: str) -> None:
    pen.require(Role.GM)
    invite = get_or_missing(pen.campaign.invites, key=key)
    pen.append(InviteRevoked(invite=invite.key, role=role_name(invite.role)))
    invite.delete()


def accept_invite(*, user: Person, code: str, moving: bool = False) -> Seat:
    """Seat a person by an invite's code, and return their seat.

    Nothing changes for someone already seated, unless they are `moving` to the seat that the invite names.
    """
    with db.atomic():
        campaign = lock(invite_with(code).campaign_id)
        invite = invite_with(code)  # Again, now that nobody can revoke it.
        seated = campaign.seats.filter(user_id=user.pk).first()
        if seated and not (moving and invite.seat):
            return seated
        check_admits(invite, user)
        if invite.seat and invite.same_person:
            if seated:
                _give_up_for(seated, invite)
            return take(campaign, invite.seat, user=user, role=invite.role)
        own = seated or campaign.seats.filter(user=None, former_user_id=user.pk).first() or Seat()
        role = seated.role if seated and outranks(seated.role, invite.role) else invite.role
        return take(campaign, own, user=user, role=role, succeeding=invite.seat)


def check_admits(invite: Invite, user: Person) -> None:
    """Refuse unless this invite can now seat this person."""
    if invite.lets_back_in:
        raise Conflict("This link is for one guest to get back in, and must be opened in their browser.")
    if invite.is_shut:
        raise Conflict("This campaign is archived, so nobody can join it. Ask the GM to reopen it.")
    guest = get_user_model().objects.filter(pk=user.pk).exclude(guest_of="").first()
    if guest and (invite.role == Role.GM or guest.guest_of != invite.campaign.key):
        wish = "become a GM" if invite.role == Role.GM else "join another campaign"
        raise Forbidden(f"You are a guest, and must choose a password before you {wish}.")


def _give_up_for(seated: Seat, invite: Invite) -> None:
    """Leave one's present seat to take an invite's, unless that would leave no GM."""
    if invite.role != Role.GM and is_last_gm(seated):
        raise Conflict("You are this campaign’s only GM. Make someone else a GM before you move.")
    Pen(seated).append(Left(seat=seated.key))
    vacate(seated)
