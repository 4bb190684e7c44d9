"""Putting right what an earlier version stored, where that needs today's models and not a migration's."""

from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection
from django.db.migrations.executor import MigrationExecutor
from django.dispatch import Signal

from campaigns.log.append import lock
from campaigns.models import Campaign
from campaigns.services.sessions import erase_struck
from common import db

# Sent for each campaign, under its lock, whenever `migrate` has left nothing to run.
upgraded = Signal()


def after_migrating(using: str, **signal: Any) -> None:
    if using != DEFAULT_DB_ALIAS or "plan" not in signal:  # A flush sends no plan.
        return
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return
    for campaign in Campaign.objects.filter(deleting=False):
        with db.atomic():
            locked = lock(campaign.pk)
            erase_struck(locked)
            upgraded.send(Campaign, campaign=locked)
