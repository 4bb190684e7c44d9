import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0002_append_only"),
        ("rolls", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="LuckCursor",
            fields=[
                (
                    "campaign",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="campaigns.campaign",
                    ),
                ),
                ("seq", models.IntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="LuckTotal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("session", models.IntegerField()),
                ("character", models.CharField(max_length=12)),
                ("audience", models.CharField(max_length=12)),
                ("by_hand", models.BooleanField()),
                ("counts", models.TextField()),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaigns.campaign",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("campaign", "session", "character", "audience", "by_hand"), name="luck_scope"
                    )
                ],
            },
        ),
    ]
