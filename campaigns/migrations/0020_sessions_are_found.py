from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0019_aimed_rolls"),
    ]

    operations = [
        migrations.AlterModelOptions(
            name="gamesession",
            options={"ordering": ["first"]},
        ),
        migrations.RemoveIndex(
            model_name="entry",
            name="entry_kind",
        ),
        # The default comes after the column, so that old campaigns are left to be searched.
        migrations.AddField(
            model_name="campaign",
            name="pace",
            field=models.JSONField(null=True),
        ),
        migrations.AlterField(
            model_name="campaign", name="pace", field=models.JSONField(default=dict, null=True)
        ),
        migrations.AddField(
            model_name="entry",
            name="turns_session",
            field=models.BooleanField(null=True),
        ),
        migrations.AddField(
            model_name="gamesession",
            name="marked",
            field=models.BooleanField(default=True),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(
                fields=["campaign", "kind", "seq", "audience", "voided", "rejudged"], name="entry_kind"
            ),
        ),
    ]
