from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("world", "0005_aliased_notes"),
    ]

    operations = [
        migrations.AddField(
            model_name="note",
            name="dice",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="note",
            name="importer",
            field=models.CharField(default="", max_length=12),
        ),
    ]
