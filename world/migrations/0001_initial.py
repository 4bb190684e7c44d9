"""Takes over the table of notes, which `campaigns` made and renamed."""

import django.db.models.deletion
from django.db import migrations, models

import campaigns.models

NOTE = migrations.CreateModel(
    name="Note",
    fields=[
        ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
        ("key", models.CharField(default=campaigns.models.new_key, max_length=12)),
        ("title", models.TextField()),
        ("text", models.TextField(default="")),
        ("audience", models.CharField(default="table", max_length=5)),
        (
            "campaign",
            models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="notes", to="campaigns.campaign"
            ),
        ),
    ],
    options={"constraints": [models.UniqueConstraint(fields=("campaign", "key"), name="note_key")]},
)


class Migration(migrations.Migration):
    initial = True
    dependencies = [("campaigns", "0006_notes_move_to_world")]
    operations = [migrations.SeparateDatabaseAndState(state_operations=[NOTE])]
