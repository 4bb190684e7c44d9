import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0008_fill_receipts")]
    operations = [
        migrations.RemoveConstraint("receipt", "receipt_nonce"),
        migrations.RemoveField("receipt", "seat"),
        migrations.AlterField("receipt", "first", models.IntegerField(default=1)),
        migrations.AlterField("receipt", "last", models.IntegerField(default=0)),
        migrations.AlterField(
            "receipt",
            "user",
            models.ForeignKey(
                settings.AUTH_USER_MODEL, django.db.models.deletion.CASCADE, related_name="receipts"
            ),
        ),
        migrations.AddConstraint(
            "receipt", models.UniqueConstraint(fields=("campaign_key", "nonce", "user"), name="receipt_once")
        ),
    ]
