"""Loading and authorising in one step: a stranger gets 404, a member with the wrong role 403."""

from typing import Any, Protocol

from django.db.models import QuerySet
from django.utils import timezone

from campaigns.log import statements
from campaigns.log.format import GMS, TABLE
from campaigns.models import Campaign, Invite, Role, Seat
from common.db import get_or_missing
from common.errors import Forbidden, Missing


class Person(Protocol):
    """What this package needs to know of an account."""

    @property
    def pk(self) -> Any: ...

    def get_username(self) -> str: ...


def seat_in(user: Person, campaign: str, role: Role = Role.SPECTATOR, *, lock: bool = False) -> Seat:
    """Load a person's seat with its campaign, refusing a stranger or anyone below `role`."""
    seat = statements.seat_of(user.pk, campaign, lock=lock)
    if seat is None:
        raise Missing("There is no such campaign, or you are not in it.")
    require(seat, role)
    return seat


def looking_as(seat: Seat, key: str) -> Seat:
    """The seat whose view is drawn: this one, or the one with this key that a GM is looking as."""
    if not key:
        return seat
    require(seat, Role.GM)
    return get_or_missing(seat.campaign.seats, key=key)


def anyone_in(campaign: Campaign, audience: str = TABLE, role: str = Role.SPECTATOR.value) -> Seat:
    """A seat with no account and no row, which sees just what everyone in this audience and role sees.

    Its id is 0 and not None, which would match the seat of every NPC.
    """
    return Seat(pk=0, campaign=campaign, key=audience, role=Role.GM.value if audience == GMS else role)


def outranks(role: str, other: str) -> bool:
    """Whether the first role may do more than the other."""
    order = ("spectator", "player", "gm")
    return order.index(role) > order.index(other)


def require(seat: Seat, role: Role) -> None:
    """Raise `Forbidden` unless the seat has at least this role."""
    if outranks(role, seat.role):
        raise Forbidden("Only a GM can do that." if role == Role.GM else "Spectators can only watch.")


def names(campaign_id: int) -> dict[str, str]:
    """Each seat's name by its key, for showing entries."""
    # In a fixed order: PostgreSQL's own puts last whoever rolled last, even in secret.
    return dict(Seat.objects.filter(campaign_id=campaign_id).order_by("pk").values_list("key", "name"))


def live_invites() -> QuerySet[Invite]:
    """The invites that have not expired."""
    return Invite.objects.filter(expires__gt=timezone.now())


def invite_with(code: str) -> Invite:
    """The unexpired invite that has this code. Raises `Missing` if there is none."""
    invite = live_invites().select_related("campaign", "seat").filter(code=code).first()
    if invite is None:
        raise Missing(
            "This invite has expired, was revoked or is mistyped. Ask the GM for a new link. "
            "If you have already joined, your campaign is on the home page."
        )
    return invite
