"""Gives the notes of version 1.0 their keys for linking, and finds any links that its texts already hold."""

from typing import Any

from django.db import migrations

from common.secret_blocks import without_secrets
from world.links import names_in
from world.models import link_key

SOURCES = (
    ("note", "world.Note", "key", "text", False),
    ("character", "characters.Character", "key", "notes", False),
    ("character", "characters.Character", "key", "gm_note", True),
    ("session", "campaigns.GameSession", "number", "summary", False),
)


def find_links(apps: Any, editor: Any) -> None:
    database = editor.connection.alias
    notes, link = apps.get_model("world.Note").objects.using(database), apps.get_model("world.Link")
    for pk, title in list(notes.values_list("pk", "title")):
        notes.filter(pk=pk).update(title_key=link_key(title))
    for kind, model, key, field, for_gms in SOURCES:
        rows = apps.get_model(model).objects.using(database).filter(**{f"{field}__contains": "[["})
        for campaign, source, text in list(rows.values_list("campaign_id", key, field)):
            opened = [] if for_gms else names_in(without_secrets(text))
            links = [
                link(campaign_id=campaign, kind=kind, source=source, name=name, secret=name not in opened)
                for name in names_in(text)
            ]
            link.objects.using(database).bulk_create(links, ignore_conflicts=True)


class Migration(migrations.Migration):
    dependencies = [("world", "0002_links_readers_and_versions"), ("characters", "0001_initial")]
    operations = [migrations.RunPython(find_links, migrations.RunPython.noop)]
