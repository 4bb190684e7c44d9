"""Columns for finding an entry by all that its card shows, by any of its sides, and by a task that it borrows.

They are worked out by the installed release, as they are for new entries.
"""

from typing import Any

import orjson
from django.db import migrations, models

from campaigns.log.columns import finding_aids, search_text
from campaigns.log.kinds import KINDS

BATCH = 2000


def fill(apps: Any, editor: Any) -> None:
    entries = apps.get_model("campaigns", "Entry").objects.using(editor.connection.alias).order_by("pk")
    rows, last = entries.values_list("pk", "kind", "facts_text", "words_text"), 0
    # `bulk_update` takes many times as long, and the site is down meanwhile.
    update = "UPDATE campaigns_entry SET shown = %s, others = %s, task_from = %s, search = %s WHERE id = %s"
    while batch := list(rows.filter(pk__gt=last)[:BATCH]):
        values = []
        for last, kind, facts, words in batch:
            try:
                aids = finding_aids(KINDS[kind].model_validate_json(facts))
                values.append((*aids, search_text(orjson.loads(words or "{}")), last))
            except (KeyError, TypeError, ValueError, AttributeError):
                continue  # A damaged entry is for Verify to report, and must not stop the upgrade.
        with editor.connection.cursor() as cursor:
            cursor.executemany(update, values)


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0009_receipts_outlive_seats")]

    operations = [
        migrations.AddField("entry", "shown", models.TextField(default="")),
        migrations.AddField("entry", "others", models.TextField(default="")),
        migrations.AddField("entry", "task_from", models.IntegerField(null=True)),
        migrations.AddIndex(
            "entry",
            models.Index(
                fields=["campaign", "task_from"],
                condition=models.Q(task_from__isnull=False),
                name="entry_task_from",
            ),
        ),
        migrations.RunPython(fill),
    ]
