"""Guests: people who joined one campaign with only a name.

A guest has no password, and in its place a `stand_in` that nothing typed can match. Their sign-in is tied
to it, as anyone's is to their password, so replacing it signs them out.
"""

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX, make_password
from django.utils.crypto import salted_hmac

from campaigns.access import invite_with
from campaigns.kinds import GuestChosePassword, GuestReturned
from campaigns.log.append import lock
from campaigns.log.pen import Pen
from campaigns.models import Campaign, Invite, Role
from common import db, text
from common.errors import Conflict, Forbidden, Missing
from twofold.accounts.models import User
from twofold.accounts.services import claiming, clean_name, set_password


def stand_in(nonce: str) -> str:
    """Return what stands for the password of a guest who came in by the form with this nonce.

    A resend of that form can thereby show that it is theirs, until they next get in another way.
    """
    return UNUSABLE_PASSWORD_PREFIX + salted_hmac("guest", nonce, algorithm="sha256").hexdigest()


def create_guest(*, invite: Invite, name: str, nonce: str) -> User:
    """Make a guest of an invite's campaign. Seat them in the same transaction."""
    if invite.role == Role.GM:
        raise Forbidden("A GM needs an account with a password.")
    name = clean_name(name, field="name")
    campaign = lock(invite.campaign_id)
    if text.told_apart(name, campaign.seats.exclude(user=None).values_list("name", flat=True)) != name:
        raise Conflict(
            f"Someone at this table is already called “{name}”. Add an initial or a nickname. "
            "If it is you, sign in, or ask the GM for a link to get back in.",
            field="name",
        )
    return User.objects.create(name=name, guest_of=campaign.key, password=stand_in(nonce))


def let_back_in(*, code: str, nonce: str) -> User:
    """Use up a GM's link for a guest, end the guest's sign-ins, tell the table and return the guest."""
    with db.atomic():
        campaign = lock(invite_with(code).campaign_id)
        invite = invite_with(code)  # Again, now that nobody can revoke it or choose a password.
        seat = campaign.seats.filter(pk=invite.seat_id or 0, user__guest_of=campaign.key).first()
        if seat is None or seat.user is None:
            raise Missing("This link no longer works. Ask the GM for a new one.")
        invite.delete()
        set_password(user=seat.user, hashed=stand_in(nonce))
        Pen(seat).append(GuestReturned(seat=seat.key))
        return seat.user


def lock_out(guest: User) -> None:
    """Make sure that a guest who signs out cannot be signed in by Back, and sending their form again."""
    with db.atomic():
        User.objects.filter(pk=guest.pk, password=guest.password).update(password=make_password(None))


def choose_password(*, guest: User, name: str, hashed: str, device: str) -> None:
    """Give a guest a name to sign in by and a password. Their table goes on calling them what it did."""
    with claiming(name) as columns:
        campaigns = [lock(each.pk) for each in Campaign.objects.filter(key=guest.guest_of, deleting=False)]
        if not User.objects.filter(pk=guest.pk, password=guest.password).update(**columns, guest_of=""):
            raise Conflict("Your account has just changed on another page. Reload this one.")
        guest.refresh_from_db()
        set_password(user=guest, hashed=hashed, device=device)
        for campaign in campaigns:
            for seat in campaign.seats.filter(user=guest):
                campaign.invites.filter(seat=seat).delete()
                Pen(seat).append(GuestChosePassword(seat=seat.key))
