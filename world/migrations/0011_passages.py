from django.db import migrations, models

from common.db import LastTextField


def _id() -> tuple[str, models.BigAutoField]:  # type: ignore[type-arg]
    return "id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")


class Migration(migrations.Migration):
    dependencies = [("world", "0010_covers")]

    operations = [
        migrations.AddField("note", "sort_key", models.TextField(default="")),
        migrations.AddField("note", "folder", models.TextField(default="")),
        migrations.AddField("note", "length", models.IntegerField(default=0)),
        migrations.AddField("note", "open_length", models.IntegerField(default=0)),
        migrations.AddField("version", "passages", models.JSONField(default=list)),
        migrations.AddField("version", "replaced", models.IntegerField(default=0)),
        migrations.CreateModel(
            "Passage",
            [
                _id(),
                ("note", models.ForeignKey("world.note", models.CASCADE, "passages", db_index=False)),
                ("key", models.CharField(max_length=20)),
                ("text", LastTextField()),
            ],
            {"constraints": [models.UniqueConstraint(fields=("note", "key"), name="passage_key")]},
        ),
        migrations.CreateModel(
            "Overflow",
            [
                _id(),
                ("note", models.ForeignKey("world.note", models.CASCADE, "overflows")),
                ("seq", models.IntegerField()),
                ("lines", LastTextField()),
            ],
        ),
        migrations.CreateModel(
            "Excerpt",
            [
                _id(),
                ("note", models.ForeignKey("world.note", models.CASCADE, "excerpts", db_index=False)),
                ("secret", models.BooleanField()),
                ("place", models.IntegerField()),
                ("key", models.CharField(max_length=20)),
                ("search", models.TextField()),
                ("words", LastTextField()),
            ],
            {"indexes": [models.Index(fields=["note", "secret", "place", "key"], name="excerpt_place")]},
        ),
    ]
