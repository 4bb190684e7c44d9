from django.db import migrations, models

from common.db import LastTextField


class Migration(migrations.Migration):
    dependencies = [("world", "0012_fill_passages")]

    operations = [
        migrations.RemoveField("version", "text"),
        migrations.RemoveField("note", "secret_search"),
        migrations.RemoveIndex("note", "note_shelf"),
        migrations.AlterField("note", "text", LastTextField(default="")),
        migrations.AddIndex(
            "note",
            models.Index(
                fields=["campaign", "shelf", "sort_key", "removed", "audience", "author", "told"],
                name="note_shelf",
            ),
        ),
        migrations.AddIndex(
            "note", models.Index(fields=["campaign", "folder", "shelf", "removed"], name="note_folder")
        ),
    ]
