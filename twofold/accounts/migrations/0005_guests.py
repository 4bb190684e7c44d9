from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0004_traces"),
    ]

    operations = [
        migrations.AddField(
            model_name="user",
            name="guest_of",
            field=models.CharField(default="", max_length=12),
        ),
        migrations.AlterField(
            model_name="user",
            name="name",
            field=models.TextField(),
        ),
        migrations.AlterField(
            model_name="user",
            name="name_key",
            field=models.TextField(blank=True, null=True, unique=True),
        ),
        migrations.AddConstraint(
            model_name="user",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("guest_of", ""), ("name_key__isnull", False)),
                    models.Q(models.Q(("guest_of", ""), _negated=True), ("name_key", None)),
                    _connector="OR",
                ),
                name="guest_or_named",
            ),
        ),
    ]
