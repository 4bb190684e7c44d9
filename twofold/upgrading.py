"""Repairs of old data that need today's services, which a migration cannot call.

A migration asks for one by adding a `PendingRepair`. It is made once, when no migration is left to run.
"""

from collections.abc import Callable
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection
from django.db.migrations.executor import MigrationExecutor

from campaigns.log.append import lock
from campaigns.models import Campaign
from campaigns.services.sessions import erase_struck
from common import db
from scenes.services.harm import find_harm
from twofold.models import PendingRepair
from world.withdrawn import strike_withdrawn

# Each runs under its campaign's lock. After a crash it runs again, so a second run must change nothing.
REPAIRS: dict[str, Callable[[Campaign], None]] = {
    "struck_session_words": erase_struck,
    "withdrawn_note_words": strike_withdrawn,
    "harm": find_harm,
}


def run_pending_repairs(using: str, **signal: Any) -> None:
    """Make each pending repair in every campaign, and then remove its row."""
    # A flush sends no plan.
    if using != DEFAULT_DB_ALIAS or "plan" not in signal or not _is_fully_migrated():
        return
    for pending in PendingRepair.objects.order_by("name"):
        for campaign in Campaign.objects.filter(deleting=False):
            with db.atomic():
                REPAIRS[pending.name](lock(campaign.pk))
        with db.atomic():
            pending.delete()


def _is_fully_migrated() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())
