"""Moves each version's text to shared passages, and each note's search words to excerpts."""

from typing import Any

from django.db import migrations

from common.secret_blocks import without_secrets
from common.text import fold, natural_key
from world.excerpts import excerpt_fields
from world.versions import keyed_passages


def fill(apps: Any, editor: Any) -> None:
    database = editor.connection.alias
    notes, versions, passages, excerpts = (
        apps.get_model("world", name).objects.using(database)
        for name in ("Note", "Version", "Passage", "Excerpt")
    )
    for pk in list(notes.values_list("pk", flat=True)):
        note = notes.get(pk=pk)
        notes.filter(pk=pk).update(
            sort_key=natural_key(note.title),
            folder=note.path.rpartition("/")[0],
            length=len(note.text),
            open_length=len(without_secrets(note.text)),
            search=fold(" ".join([note.title, *note.tags, *note.aliases])),
        )
        excerpts.bulk_create(excerpts.model(note_id=pk, **fields) for fields in excerpt_fields(note.text))
        texts: dict[str, str] = {}
        for version, text in list(versions.filter(note_id=pk).values_list("pk", "text")):
            keyed = keyed_passages(text)
            texts.update(keyed)
            versions.filter(pk=version).update(passages=[key for key, _ in keyed])
        passages.bulk_create(passages.model(note_id=pk, key=key, text=text) for key, text in texts.items())


class Migration(migrations.Migration):
    dependencies = [("world", "0011_passages")]

    operations = [migrations.RunPython(fill)]
