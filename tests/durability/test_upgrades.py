"""A played site of the first release, upgraded on each database."""

import signal
import sqlite3
import sys
from contextlib import closing

import pytest

from tests.frozen.releases import RELEASES, each_release, thaw
from tests.frozen.test_frozen import assert_opens_whole
from tests.process import Served, manage, patched, run, with_static_files

SETUP = """
import os, django
os.environ["DJANGO_SETTINGS_MODULE"] = "twofold.settings"
django.setup()
from django.db import connection
"""
MIGRATE_TO = """
from django.db.migrations.executor import MigrationExecutor
executor = MigrationExecutor(connection)
executor.migrate([node for node in {applied} if node in executor.loader.graph.nodes])
"""
VERIFY = """
from campaigns.models import Campaign
from twofold.backups.restoring import verify_log
verify_log(Campaign.objects.get())
"""
ADD_FIELDS = """
import importlib, shutil, sys
from pathlib import Path
from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import models
from twofold.backups import upkeep

sys.path.insert(0, str(scratch := settings.DATA_DIR / "scratch"))
ours = [app for app in apps.get_app_configs() if app.models and not app.name.startswith("django")]
for app in ours:
    shutil.copytree(Path(app.path, "migrations"), scratch / f"{app.label}_migrations")
    settings.MIGRATION_MODULES[app.label] = f"{app.label}_migrations"
    for model in app.get_models():
        model.add_to_class("added", models.IntegerField(default=7))
call_command("makemigrations", verbosity=0)
importlib.invalidate_caches()
upkeep.migrate()
for app in ours:
    for model in app.get_models():
        assert not model.objects.exclude(added=7).exists()
"""
# After the last migration has changed the tables, and before Django records it.
KILL_LATE = """
import os
from django.db.migrations.recorder import MigrationRecorder
from django.db.migrations.executor import MigrationExecutor
record = MigrationRecorder.record_applied
def record_or_die(self, app, name):
    executor = MigrationExecutor(self.connection)
    if len(executor.migration_plan(executor.loader.graph.leaf_nodes())) == 1:
        os.kill(os.getpid(), 9)
    record(self, app, name)
MigrationRecorder.record_applied = record_or_die
"""
KILL_AT_THE_SWAP = """
import os
replace = os.replace
os.replace = lambda old, new: os.kill(os.getpid(), 9) if "replaced-" in str(new) else replace(old, new)
"""
ENTRIES = "SELECT seq, header, facts_text, words_text FROM campaigns_entry ORDER BY seq"


class OldSite:
    def __init__(self, data, release=RELEASES[0]):
        self.data = data
        self.env = {}
        self.file = thaw(release / "site.sqlite3.xz", data).rename(data / "twofold.sqlite3")

    def sql(self, statement):
        with closing(sqlite3.connect(self.file)) as file, file:
            return file.execute(statement).fetchall()

    def python(self, script):
        done = run(self.data, (sys.executable, "-c", SETUP + script), self.env)
        assert done.returncode == 0, done.stderr

    def move_to(self, cluster):
        """Row for row, into the tables that the release's own migrations make."""
        self.env = {"DATABASE_URL": cluster.url}
        self.python(MIGRATE_TO.format(applied=self.sql("SELECT app, name FROM django_migrations")))
        tables = cluster.run("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
        with cluster.psycopg.connect(cluster.url) as connection, connection.cursor() as cursor:
            for table in {name for (name,) in tables} - {"django_migrations"}:
                columns = [name for (name,) in self.sql(f"SELECT name FROM pragma_table_info('{table}')")]
                listed = ", ".join(f'"{name}"' for name in columns)
                with cursor.copy(f"COPY {table} ({listed}) FROM STDIN") as copy:
                    for row in self.sql(f"SELECT {listed} FROM {table}"):
                        copy.write_row(row)
                if "id" in columns:
                    cursor.execute(
                        f"SELECT setval(pg_get_serial_sequence('{table}', 'id'), max(id)) FROM {table}"
                    )
        self.sql = cluster.run

    def everything(self):
        tables = ("django_migrations", "accounts_user", "campaigns_seat", "characters_row", "campaigns_entry")
        return [self.sql(f"SELECT * FROM {table} ORDER BY id") for table in tables]

    def assert_append_only(self, change="header = ''"):
        for statement in (f"UPDATE campaigns_entry SET {change}", "DELETE FROM campaigns_entry"):
            with pytest.raises(Exception, match="The log is append-only"):
                self.sql(statement)


@pytest.fixture(params=["SQLite", "PostgreSQL"])
def old(request, tmp_path):
    site = OldSite(tmp_path)
    if request.param == "PostgreSQL":
        site.move_to(request.getfixturevalue("cluster"))
    return site


@each_release
def test_a_frozen_site_opens_whole_on_postgresql(release, cluster, tmp_path):
    site = OldSite(tmp_path, release)
    site.move_to(cluster)
    with Served(with_static_files(tmp_path), env=site.env) as server:
        assert_opens_whole(release, server, tmp_path)


def test_a_field_can_be_added_to_every_model(old):
    entries = old.sql(ENTRIES)
    old.python(ADD_FIELDS + VERIFY)
    assert old.sql(ENTRIES)[: len(entries)] == entries
    old.assert_append_only()
    old.assert_append_only("added = 8")


def test_a_server_killed_during_an_upgrade_loses_nothing(old):
    before = old.everything()
    entries = old.sql(ENTRIES)
    killed = run(with_static_files(old.data), patched(KILL_LATE, "serve", "--port", 0), old.env)
    assert killed.returncode == -signal.SIGKILL, killed.stderr
    assert old.everything() == before

    with Served(old.data, env=old.env):
        old.assert_append_only()
    assert old.sql(ENTRIES)[: len(entries)] == entries
    old.python(VERIFY)
    assert len(list(old.data.glob("backups/before-upgrade-*"))) == (0 if old.env else 1)


def test_missing_triggers_are_installed_at_start(old):
    assert manage(old.data, "migrate", env=old.env).returncode == 0
    old.python("from campaigns.log import triggers; triggers.remove()")
    with Served(with_static_files(old.data), env=old.env):
        old.assert_append_only()


def test_a_restore_killed_late_hides_no_copy_and_the_next_start_clears_its_drafts(tmp_path):
    OldSite(tmp_path)
    backup = thaw(RELEASES[0] / "site.sqlite3.xz", tmp_path)
    assert manage(tmp_path, "check").returncode == 0
    assert run(tmp_path, patched(KILL_AT_THE_SWAP, "restore", backup)).returncode == -signal.SIGKILL
    assert list(tmp_path.glob("backups/replaced-*.unfinished"))
    assert not list(tmp_path.rglob(".*"))
    (tmp_path / "backups/.replaced-2027.sqlite3.x.unfinished").touch()  # As the first release left them.
    with Served(with_static_files(tmp_path)):
        assert not [*tmp_path.rglob("*replaced*"), *tmp_path.glob("twofold*unfinished*")]
