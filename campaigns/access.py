"""Loading and authorising in one step: a stranger gets 404, a member with the wrong role 403."""

from typing import Any, Protocol

from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone

from campaigns.models import Campaign, Invite, Role, Seat
from common import db
from common.errors import Forbidden

_SEAT_COLUMNS = len(Seat._meta.concrete_fields)
_SEAT = (
    f"SELECT {db.columns(Seat, 's')}, {db.columns(Campaign, 'c')} FROM campaigns_campaign c "
    "JOIN campaigns_seat s ON s.campaign_id = c.id WHERE c.key = %s AND s.user_id = %s"
)


class Person(Protocol):
    """What this package needs to know of an account."""

    @property
    def pk(self) -> Any: ...

    def get_username(self) -> str: ...


def seat_in(user: Person, campaign: str, role: Role = Role.SPECTATOR) -> Seat:
    """This person's seat, with its campaign loaded."""
    for row in db.run(_SEAT, campaign, user.pk):
        seat = db.build(Seat, row[:_SEAT_COLUMNS])
        seat.campaign = db.build(Campaign, row[_SEAT_COLUMNS:])
        require(seat, role)
        return seat
    raise Http404("There is no such campaign, or you have no seat in it.")


def outranks(role: str, other: str) -> bool:
    order = ("spectator", "player", "gm")
    return order.index(role) > order.index(other)


def require(seat: Seat, role: Role) -> None:
    if outranks(role, seat.role):
        raise Forbidden("Only a GM can do that." if role == Role.GM else "Spectators can only watch.")


def names(campaign_id: int) -> dict[str, str]:
    """Each seat's name by its key, for showing entries."""
    return dict(db.run("SELECT key, name FROM campaigns_seat WHERE campaign_id = %s", campaign_id))


def live_invites() -> QuerySet[Invite]:
    return Invite.objects.filter(expires__gt=timezone.now())


def invite_with(code: str) -> Invite:
    invite = live_invites().select_related("campaign", "seat").filter(code=code).first()
    if invite is None:
        raise Http404("This invite has expired, was revoked or is mistyped. Ask the GM for a new link.")
    return invite
