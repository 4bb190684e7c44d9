"""Gives notes a path, and reads old texts again now that a secret has more spellings."""

import re
from typing import Any

from django.db import migrations, models

from common.markdown.outline import anchors_in
from common.secret_blocks import disarmed, has_secret, without_secrets
from common.secret_spellings import MARKER, Spelling, find_secrets
from common.text import fold
from world.links import names_in
from world.wording import searched


def _without_new_marker(line: str) -> str:
    """Escape a marker, such as `> [!spoiler]`, that started no secret in 2.0."""
    marker = MARKER.match(line)
    is_new = marker and not re.match(r"(?i)\s*\[!\s*secret", line[marker.end(1) :])
    return line.replace("[!", "\\[!", 1) if is_new else line


def _without_unclosed(text: str) -> str:
    """Escape a comment that is never closed, as in "50%% off", which would hide the rest of a GM's note."""
    while (last := find_secrets(text)[-1:]) and last[0].spelling is Spelling.COMMENT:
        if last[0].inside.stop < len(text):
            break
        text = f"{text[: last[0].start]}\\{text[last[0].start :]}"
    return text


def read_again(apps: Any, editor: Any) -> None:
    database = editor.connection.alias
    notes = apps.get_model("world.Note").objects.using(database)
    versions = apps.get_model("world.Version").objects.using(database)
    links = apps.get_model("world.Link").objects.using(database)
    # What a player wrote must not turn into a secret from them.
    for rows in (notes.exclude(author=""), versions.exclude(note__author="")):
        for pk in list(rows.values_list("pk", flat=True)):
            text = rows.values_list("text", flat=True).get(pk=pk)
            if (escaped := disarmed("\n".join(map(_without_new_marker, text.split("\n"))))) != text:
                rows.filter(pk=pk).update(text=escaped)
    for pk in list(notes.values_list("pk", flat=True)):
        note = notes.get(pk=pk)
        note.text = _without_unclosed(note.text)
        open_text = without_secrets(note.text)
        opened, secret = searched(note.text)
        names = fold(" ".join([note.title, *note.tags, *note.aliases]))
        anchors = f" {' '.join(anchors_in(open_text))} "
        notes.filter(pk=pk).update(
            text=note.text, search=f"{names} {opened}", secret_search=secret, anchors=anchors
        )
        if has_secret(note.text):
            own = links.filter(campaign_id=note.campaign_id, kind="note", source=note.key)
            own.exclude(name__in=names_in(open_text)).update(secret=True)


class Migration(migrations.Migration):
    dependencies = [("world", "0007_secrets_leave_sheets")]

    operations = [
        migrations.AddField("note", "path", models.TextField(default="")),
        migrations.AddField("note", "pictures", models.JSONField(default=dict)),
        migrations.AddField("note", "path_key", models.TextField(default="")),
        migrations.AddField("note", "file_key", models.TextField(default="")),
        migrations.AddField("note", "anchors", models.TextField(default="")),
        migrations.AddIndex("note", models.Index(fields=["campaign", "file_key"], name="note_file")),
        migrations.RunPython(read_again, migrations.RunPython.noop),
    ]
