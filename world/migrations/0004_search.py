from typing import Any

from django.db import migrations, models

from common.text import fold
from world.wording import searched


def fill(apps: Any, schema_editor: Any) -> None:
    notes = apps.get_model("world", "Note").objects.using(schema_editor.connection.alias)
    for pk in list(notes.values_list("pk", flat=True)):
        note = notes.get(pk=pk)
        opened, secret = searched(note.text)
        names = fold(" ".join([note.title, *note.tags, *note.aliases]))
        notes.filter(pk=pk).update(search=f"{names} {opened}", secret_search=secret)


class Migration(migrations.Migration):
    dependencies = [("world", "0003_find_links")]

    operations = [
        migrations.AddField("note", "search", models.TextField(default="")),
        migrations.AddField("note", "secret_search", models.TextField(default="")),
        migrations.RunPython(fill, migrations.RunPython.noop),
    ]
