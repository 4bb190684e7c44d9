import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0006_notes_move_to_world"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]
    operations = [
        migrations.AddField("receipt", "answer", models.TextField(default="")),
        migrations.AddField("receipt", "campaign_key", models.CharField(default="", max_length=12)),
        migrations.AddField(
            "receipt",
            "user",
            models.ForeignKey(
                settings.AUTH_USER_MODEL,
                django.db.models.deletion.CASCADE,
                null=True,
                related_name="receipts",
            ),
        ),
    ]
