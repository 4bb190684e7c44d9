from datetime import timedelta

from django.shortcuts import get_object_or_404
from django.utils import timezone

from campaigns import db, text
from campaigns.access import Person, invite_with
from campaigns.log.append import lock
from campaigns.log.pen import Pen
from campaigns.models import Invite, Role, Seat

DAYS = 7
MAX_DAYS = 365


def create_invite(pen: Pen, *, role: str, days: int = DAYS, seat: str = "") -> Invite:
    """With `seat`, the invite hands that empty seat to one person."""
    pen.require(Role.GM)
    empty = get_object_or_404(pen.campaign.seats, key=seat, user=None) if seat else None
    invite = pen.campaign.invites.create(
        role=text.one_of(role, Role.values, field="role"),
        expires=timezone.now() + timedelta(days=days),
        seat=empty,
    )
    pen.append("invite.create", {"invite": invite.key, "role": role, "days": days})
    return invite


def revoke_invite(pen: Pen, *, key: str) -> None:
    pen.require(Role.GM)
    invite = get_object_or_404(pen.campaign.invites, key=key)
    pen.append("invite.revoke", {"invite": invite.key, "role": invite.role})
    invite.delete()


def accept_invite(*, user: Person, code: str) -> Seat:
    """Someone already seated keeps their seat and role."""
    with db.atomic():
        campaign = lock(invite_with(code).campaign_id)
        invite = invite_with(code)  # Again, now that nobody can revoke it.
        if seated := campaign.seats.filter(user_id=user.pk).first():
            return seated
        seat = invite.seat or campaign.seats.filter(user=None, former_user_id=user.pk).first() or Seat()
        returning = seat.pk is not None
        seat.campaign, seat.name, seat.role = campaign, user.get_username(), invite.role
        seat.user_id, seat.former_user_id, seat.seen = user.pk, None, campaign.seq
        seat.save()
        campaign.invites.filter(seat=seat).delete()
        Pen(seat).append("seat.join", {"seat": seat.key, "role": seat.role, "old_seat": returning})
    return seat
