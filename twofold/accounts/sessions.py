"""Django's database sessions, read with plain SQL because every request reads one."""

from typing import Any

from django.contrib.sessions.backends.db import SessionStore as DatabaseStore
from django.db import connection
from django.utils import timezone

from common import db

_LOAD = "SELECT session_data FROM django_session WHERE session_key = %s AND expire_date > %s"


class SessionStore(DatabaseStore):
    def load(self) -> dict[str, Any]:
        if (key := self.session_key or "").isalnum():
            for (data,) in db.run(_LOAD, key, connection.ops.adapt_datetimefield_value(timezone.now())):
                return self.decode(data)
        self._session_key = None
        return {}

    def save(self, must_create: bool = False) -> None:
        with db.atomic():
            if must_create:
                self.clear_expired()  # So that hosts need no scheduled job.
            super().save(must_create)

    def delete(self, session_key: str | None = None) -> None:
        with db.atomic():
            super().delete(session_key)
