"""Making an account, and changing its name or password."""

import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.db import IntegrityError

from campaigns.kinds import SeatRenamed
from campaigns.log.append import now
from campaigns.log.pen import pen_for
from campaigns.services.seats import name_at_table, wake_campaigns_of
from common import db, text
from common.errors import Refused
from twofold.accounts.models import User
from twofold.backups.recording import record_password

MAX_NAME = 40


def clean_name(typed: str, *, field: str) -> str:
    """Return a person's name fit to store, or refuse it."""
    name = text.clean(typed, field=field, limit=MAX_NAME, required=True, label="The name")
    if not any(unicodedata.category(letter)[0] in "LNPS" for letter in name):
        raise Refused("The name needs a letter, digit or symbol that people can see.", field=field)
    return name


@contextmanager
def claiming(typed: str) -> Iterator[dict[str, str]]:
    """Yield the columns for a name, in a transaction that is refused if the name is taken.

    Their unique index settles a race for it.
    """
    name = clean_name(typed, field="username")
    try:
        with db.atomic():
            yield {"name": name, "name_key": text.name_key(name)}
    except IntegrityError:
        raise Refused(f"Someone here is already called “{name}”.", field="username") from None


def create_account(*, name: str, hashed: str) -> User:
    with claiming(name) as columns:
        return User.objects.create(**columns, password=hashed)


def rename(*, user: User, name: str) -> None:
    """Rename an account and its seats.

    Seats they have left keep the old name, or renaming would be a way to write to those tables.
    """
    with db.atomic():
        name = clean_name(name, field="username")
        if not User.objects.filter(pk=user.pk, name_key=None).update(name=name):
            with claiming(name) as columns:
                User.objects.filter(pk=user.pk).update(**columns)
        for seat in user.seats.exclude(name=name).order_by("campaign_id"):
            pen = pen_for(seat)
            known_as = name_at_table(pen.campaign, name, user)
            if pen.seat.user_id == user.pk and pen.seat.name != known_as:
                db.update(pen.seat, name=known_as)
                pen.append(SeatRenamed(seat=seat.key))


def set_password(*, user: User, hashed: str, device: str = "") -> None:
    """Change a password, and end every sign-in, one-time link and device's notifications but `device`'s.

    Sign-ins end because each is tied to the password.
    """
    with db.atomic():
        db.update(user, password=hashed, password_chosen=_after(user.password_chosen))
        record_password(user)
        user.links.all().delete()
        user.devices.exclude(key=device).delete()
        wake_campaigns_of([user])


def _after(earlier: str) -> str:
    """The time now, or just after `earlier` if the clock has gone back, so that the later password wins."""
    if (present := now()) > earlier:
        return present
    later = datetime.fromisoformat(earlier) + timedelta(milliseconds=1)
    return later.isoformat(timespec="milliseconds").replace("+00:00", "Z")
