"""Whether data is older or newer than this program, judged by the migrations applied to it."""

import sqlite3
from collections.abc import Collection

from django.core.management import CommandError
from django.db.migrations.loader import MigrationLoader

Applied = Collection[tuple[str, str]]


def applied_to(file: sqlite3.Connection, *, what: str) -> Applied:
    """Refuses any other program's database."""
    if not file.execute("SELECT 1 FROM sqlite_master WHERE name = 'campaigns_entry'").fetchall():
        raise CommandError(f"{what} does not hold a Twofold site.")
    return set(file.execute("SELECT app, name FROM django_migrations"))


def is_older(applied: Applied, *, what: str) -> bool:
    """Refuses newer data. `what` names it in that sentence."""
    migrations = MigrationLoader(None).disk_migrations
    known = set(migrations).union(*(migration.replaces for migration in migrations.values()))
    if not known.issuperset(applied):
        raise CommandError(f"{what} was made by a newer Twofold than this one, so upgrade Twofold to use it.")
    return not set(migrations).issubset(applied)
