import secrets
from collections.abc import Iterable
from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import connection, models
from django.db.models import Q
from django.utils import timezone

from common import db
from common.text import name_key


def new_traces() -> list[str]:
    """Make the random identifier by which backups will know a new account."""
    return [secrets.token_hex(12)]


def certain(traces: Iterable[str]) -> set[str]:
    """Leaves out the trace of an account's id, which a restore by 1.0 or 2.0 may have let another have."""
    return {trace for trace in traces if not trace.startswith("id:")}


class Users(BaseUserManager["User"]):
    def named(self, name: str) -> models.QuerySet["User"]:
        """The users whose name matches this one, compared by `name_key`. It never finds a guest."""
        # No name holds a NUL, and PostgreSQL refuses to look for one.
        return self.none() if "\0" in name else self.filter(name_key=name_key(name))

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.named(username or "").get()


class User(AbstractBaseUser):
    """An account. There are no superusers, since the host usually plays too."""

    name = models.TextField()
    # What the account signs in by. A guest has none, and so neither takes a name nor is kept from one.
    name_key = models.TextField(unique=True, null=True, blank=True)
    # The key of the one campaign that a guest may use, which may since have gone. Empty for anyone else.
    guest_of = models.CharField(max_length=12, default="")
    # What the account is known by in every backup, since names change and a restore lets ids be used again.
    # A new account has one at random. One from 1.0 or 2.0 has several, and any that is `certain` will do.
    traces = models.JSONField(default=new_traces)
    # A time, as in the log. It is empty for an account's first password.
    password_chosen = models.CharField(max_length=24, default="")
    # Nothing reads it, so it is not kept.
    last_login = None

    objects: ClassVar[Users] = Users()
    USERNAME_FIELD = "name_key"

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(guest_of="", name_key__isnull=False) | (~Q(guest_of="") & Q(name_key=None)),
                name="guest_or_named",
            )
        ]

    def get_username(self) -> str:
        return self.name

    @property
    def is_guest(self) -> bool:
        """Whether this person joined with only a name, and has yet to choose a password."""
        return bool(self.guest_of)

    # Open streams read these two after every change. As querysets they would add a tenth to a roll's cost.

    @staticmethod
    def live_sessions(keys: list[str | None]) -> set[str]:
        """Return those of the sessions that have not ended."""
        now = connection.ops.adapt_datetimefield_value(timezone.now())
        wanted = f"expire_date > %s AND session_key IN {db.placeholders(keys)}"
        return {
            key for (key,) in db.run(f"SELECT session_key FROM django_session WHERE {wanted}", now, *keys)
        }

    @staticmethod
    def passwords(ids: list[int | None]) -> dict[int, str]:
        """Return the hashed password of each of these accounts."""
        return dict(
            db.run(f"SELECT id, password FROM accounts_user WHERE id IN {db.placeholders(ids)}", *ids)
        )


class DeletedAccount(models.Model):
    """All that is kept of a deleted account, so that no restore brings it back."""

    traces = models.JSONField()
    # Whether its person struck their words.
    struck = models.BooleanField(default=False)


class Purpose(models.TextChoices):
    FIRST_ACCOUNT = "first"
    PASSWORD = "password"
    SIGN_IN = "sign-in"


class Link(models.Model):
    """A one-time link. Only a digest of its code is kept, so a backup lets nobody in."""

    digest = models.CharField(max_length=64, unique=True)
    purpose = models.CharField(max_length=8, choices=Purpose)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="links")
    expires = models.DateTimeField()
