"""Whether the sign-ins that opened streams are still good."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.contrib.auth import get_user_model
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from common.queries import prepared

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
    """Browsers' sign-ins are checked together."""
    browsers = [check for check in checks if isinstance(check, SignIn)]
    others = {check for check in checks if not isinstance(check, SignIn) and check()}
    return others.union(_current(browsers)) if browsers else others


@prepared
def _live(keys: list[str], now: datetime) -> QuerySet[Session, str]:
    return Session.objects.filter(pk__in=keys, expire_date__gt=now).values_list("pk", flat=True)


@prepared
def _passwords(user_ids: list[int]) -> QuerySet[Any, tuple[int, str]]:
    return get_user_model().objects.filter(pk__in=user_ids).values_list("pk", "password")


def _current(sign_ins: list[SignIn]) -> list[SignIn]:
    live = set(_live([each.session or "" for each in sign_ins], timezone.now()))
    passwords = dict(_passwords([each.user_id or 0 for each in sign_ins]))
    return [
        each
        for each in sign_ins
        if each.session in live and passwords.get(each.user_id or 0) == each.password
    ]
