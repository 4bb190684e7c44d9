from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0005_no_triggers_or_search_index")]
    operations = [
        migrations.SeparateDatabaseAndState(
            database_operations=[migrations.AlterModelTable("Note", "world_note")],
            state_operations=[migrations.DeleteModel("Note")],
        )
    ]
