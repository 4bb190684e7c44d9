"""On its own, because PostgreSQL cannot change a table's rows and its columns in one transaction."""

from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Subquery


def fill(apps: Any, schema_editor: Any) -> None:
    database = schema_editor.connection.alias
    receipts = apps.get_model("campaigns", "Receipt").objects.using(database)
    seat = apps.get_model("campaigns", "Seat").objects.using(database).filter(pk=OuterRef("seat_id"))
    receipts.update(user=Subquery(seat.values("user")), campaign_key=Subquery(seat.values("campaign__key")))
    receipts.filter(user=None).delete()


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0007_receipts_name_their_person")]
    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
