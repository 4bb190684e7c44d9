from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("world", "0008_notes_as_written"),
    ]

    operations = [
        migrations.AddField(
            model_name="note",
            name="cover",
            field=models.CharField(default="", max_length=12),
        ),
        migrations.AddField(
            model_name="note",
            name="open_pictures",
            field=models.TextField(default=""),
        ),
    ]
