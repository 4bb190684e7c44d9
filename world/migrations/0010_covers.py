from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("world", "0009_parts_that_roll"),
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
