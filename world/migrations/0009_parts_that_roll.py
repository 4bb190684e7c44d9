"""Lists the parts of each note that hold a table."""

from typing import Any

from django.db import migrations, models

from world.tables.passages import tables_listed


def list_tables(apps: Any, editor: Any) -> None:
    notes = apps.get_model("world.Note").objects.using(editor.connection.alias)
    for pk in list(notes.values_list("pk", flat=True)):
        listed = tables_listed(*notes.values_list("text", "tags", "path").get(pk=pk))
        notes.filter(pk=pk).update(dice=listed.dice, rolls=listed.rolls, gm_rolls=listed.gm_rolls)


class Migration(migrations.Migration):
    dependencies = [("world", "0008_notes_as_written")]

    operations = [
        migrations.AddField("note", "rolls", models.TextField(default="")),
        migrations.AddField("note", "gm_rolls", models.TextField(default="")),
        migrations.RunPython(list_tables, migrations.RunPython.noop),
    ]
