"""Telling open streams that a campaign has changed. They read what changed from the log."""

import logging
import secrets
from collections.abc import Callable
from typing import NamedTuple

from django.db import transaction

from common import db

# On PostgreSQL, other processes hear "<campaign id> <sender>" on this channel.
CHANNEL = "twofold_wake"
THIS_PROCESS = secrets.token_hex(8)

# Each is called from any thread, and must return at once.
subscribers: list[Callable[[int], None]] = []

logger = logging.getLogger(__name__)


def tell(campaign_id: int) -> None:
    """Tell this process's subscribers now."""
    for subscriber in subscribers:
        try:
            subscriber(campaign_id)
        except Exception:
            # The change is committed, so its request must still succeed.
            logger.exception("A subscriber failed to wake.")


class _Telling(NamedTuple):
    """Unlike a closure, equal to any other for the same campaign."""

    campaign_id: int

    def __call__(self) -> None:
        tell(self.campaign_id)


def wake(campaign_id: int) -> None:
    """Takes effect in every process when the current transaction commits. Repeats cost nothing."""
    connection, telling = transaction.get_connection(), _Telling(campaign_id)
    if (set(connection.savepoint_ids), telling, False) in connection.run_on_commit:
        return
    if not db.is_sqlite():
        db.run("SELECT pg_notify(%s, %s)", CHANNEL, f"{campaign_id} {THIS_PROCESS}")
    connection.on_commit(telling)
