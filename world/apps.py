from typing import Any

from django.apps import AppConfig
from django.db import DEFAULT_DB_ALIAS, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.models.signals import post_migrate


def _after_migrating(using: str, **signal: Any) -> None:
    """Appending needs today's models, so it waits until every migration has run. A flush sends no plan."""
    from world.services import strike_all_withdrawn

    if using == DEFAULT_DB_ALIAS and "plan" in signal:
        executor = MigrationExecutor(connection)
        if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
            strike_all_withdrawn()


class WorldConfig(AppConfig):
    name = "world"

    def ready(self) -> None:
        post_migrate.connect(_after_migrating, sender=self)
