"""Asks for who is hurt or down to be worked out, on a site that already has campaigns."""

from typing import Any

from django.db import migrations


def ask_for_repair(apps: Any, editor: Any) -> None:
    if apps.get_model("campaigns", "Campaign").objects.exists():
        apps.get_model("twofold", "PendingRepair").objects.create(name="harm")


class Migration(migrations.Migration):
    dependencies = [("twofold", "0001_initial")]

    operations = [migrations.RunPython(ask_for_repair, migrations.RunPython.noop)]
