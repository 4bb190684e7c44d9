"""Entries are searched by the words that they read as, and some of those have changed."""

from typing import Any

from django.db import migrations

from campaigns.log.columns import finding_aids
from campaigns.log.kinds import KINDS

BATCH = 2000


def fill(apps: Any, editor: Any) -> None:
    """Work out again what each entry reads as, and store it where it differs."""
    entries = apps.get_model("campaigns", "Entry").objects.using(editor.connection.alias).order_by("pk")
    rows, last = entries.values_list("pk", "kind", "facts_text", "shown"), 0
    while batch := list(rows.filter(pk__gt=last)[:BATCH]):
        changed = []
        for last, kind, facts, stored in batch:
            try:
                shown = finding_aids(KINDS[kind].model_validate_json(facts)).shown
            except (KeyError, TypeError, ValueError, AttributeError):
                continue  # A damaged entry must not stop the upgrade. Checking the history reports it.
            if shown != stored:
                changed.append((shown, last))
        with editor.connection.cursor() as cursor:
            cursor.executemany("UPDATE campaigns_entry SET shown = %s WHERE id = %s", changed)


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0021_unlogged")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
