import django.db.models.deletion
from django.db import migrations, models

import campaigns.models.campaigns


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("campaigns", "0018_entry_parent"),
        ("world", "0010_covers"),
    ]

    operations = [
        migrations.CreateModel(
            name="Original",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(default=campaigns.models.campaigns.new_key, max_length=12)),
                ("vault", models.CharField(max_length=12)),
                ("path", models.TextField()),
                ("digest", models.CharField(max_length=64)),
                ("size", models.IntegerField()),
                ("picture", models.CharField(default="", max_length=12)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="originals",
                        to="campaigns.campaign",
                    ),
                ),
                (
                    "note",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="originals",
                        to="world.note",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Piece",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("data", models.BinaryField()),
                (
                    "original",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pieces",
                        to="vault.original",
                    ),
                ),
            ],
        ),
    ]
