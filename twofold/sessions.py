"""Django's sessions in the database, with the query that every request makes built once."""

from datetime import datetime
from typing import Any

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from common.queries import prepared


@prepared
def _stored(key: str, now: datetime) -> QuerySet[Session, str]:
    return Session.objects.filter(pk=key, expire_date__gt=now).values_list("session_data", flat=True)


class SessionStore(db.SessionStore):
    """Stored sessions are signed with this class's name, so it keeps Django's."""

    def load(self) -> dict[str, Any]:
        for data in _stored(self.session_key or "", timezone.now()):
            return self.decode(data)
        return super().load()  # Which forgets a key that is no good.
