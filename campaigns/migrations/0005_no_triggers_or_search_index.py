"""Search needs no index, and `campaigns.log.triggers` installs the log's triggers once all migrations have run."""

from typing import Any

from django.db import migrations

DROPS = {
    "sqlite": [
        *(f"DROP TRIGGER IF EXISTS entry_{name}" for name in ("update", "delete")),
        *(f"DROP TRIGGER IF EXISTS search_{name}" for name in ("batch", "long", "amend", "delete")),
        "DROP TABLE campaigns_search",
        "DROP TABLE campaigns_search_erased",
    ],
    "postgresql": ["DROP FUNCTION IF EXISTS entry_update, entry_delete, entry_terms CASCADE"],
}


def drop(apps: Any, editor: Any) -> None:
    for statement in DROPS[editor.connection.vendor]:
        editor.execute(statement, None)


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0004_seat_since")]
    operations = [migrations.RunPython(drop)]
