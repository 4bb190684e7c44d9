from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0003_search_index"),
    ]

    operations = [
        migrations.AddField(
            model_name="seat",
            name="since",
            field=models.IntegerField(default=0),
        ),
    ]
