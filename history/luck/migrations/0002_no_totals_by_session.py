from django.db import migrations, models
from django.db.migrations.state import StateApps


def drop_sessions_totals(apps: StateApps, schema_editor: object) -> None:
    apps.get_model("luck", "LuckTotal").objects.exclude(session=0).delete()


class Migration(migrations.Migration):
    dependencies = [("luck", "0001_initial")]

    operations = [
        migrations.RunPython(drop_sessions_totals, migrations.RunPython.noop),
        migrations.RemoveConstraint(model_name="lucktotal", name="luck_scope"),
        # A default, so that the column can be put back.
        migrations.AlterField(model_name="lucktotal", name="session", field=models.IntegerField(default=0)),
        migrations.RemoveField(model_name="lucktotal", name="session"),
        migrations.AddConstraint(
            model_name="lucktotal",
            constraint=models.UniqueConstraint(
                fields=("campaign", "character", "audience", "by_hand"), name="luck_scope"
            ),
        ),
    ]
