"""Lists the threads of the notes that there are."""

from typing import Any

from django.db import migrations

from world.threads.listing import thread_fields


def fill(apps: Any, editor: Any) -> None:
    notes = apps.get_model("world", "Note").objects.using(editor.connection.alias)
    threads = apps.get_model("threads", "Thread").objects.using(editor.connection.alias)
    for pk in list(notes.values_list("pk", flat=True)):
        text = notes.values_list("text", flat=True).get(pk=pk)
        threads.bulk_create(threads.model(note_id=pk, **fields) for fields in thread_fields(text))


class Migration(migrations.Migration):
    dependencies = [("threads", "0001_initial")]

    operations = [migrations.RunPython(fill)]
