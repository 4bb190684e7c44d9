"""Whether the sign-ins that opened streams are still good."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from django.db import connection
from django.utils import timezone

from common import db

SignedIn = Callable[[], bool]


@dataclass(frozen=True, slots=True)
class SignIn:
    """A browser's. It lasts until its session ends or the password changes."""

    session: str | None
    user_id: int | None
    password: str

    def __call__(self) -> bool:
        return bool(_current([self]))


def still_good(checks: Collection[SignedIn]) -> set[SignedIn]:
    """Browsers' sign-ins take one query between them."""
    browsers = [check for check in checks if isinstance(check, SignIn)]
    others = {check for check in checks if not isinstance(check, SignIn) and check()}
    return others.union(_current(browsers)) if browsers else others


def _current(sign_ins: list[SignIn]) -> list[SignIn]:
    sessions, users = [each.session for each in sign_ins], [each.user_id for each in sign_ins]
    rows = db.run(
        f"SELECT 0, session_key FROM django_session WHERE session_key IN ({db.places(sessions)}) "
        "AND expire_date > %s "
        f"UNION ALL SELECT id, password FROM accounts_user WHERE id IN ({db.places(users)})",
        *sessions,
        connection.ops.adapt_datetimefield_value(timezone.now()),
        *users,
    )
    found = set(rows)
    return [each for each in sign_ins if {(0, each.session), (each.user_id, each.password)} <= found]
