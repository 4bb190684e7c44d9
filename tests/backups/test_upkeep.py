import os
from datetime import UTC, datetime

import pytest
from django.core.management import CommandError
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from twofold.backups import files, upkeep
from twofold.serving import disk


def backups():
    return sorted(path.name for path in files.folder().iterdir())


def test_one_backup_is_taken_a_day_and_the_oldest_make_way(table):
    for name in (*(f"daily-2020-01-0{day}.sqlite3" for day in range(1, 6)), "replaced-2019.sqlite3"):
        (files.folder() / name).touch()
    (files.folder() / f".daily-2020-01-06.sqlite3.x{disk.UNFINISHED}").touch()
    upkeep.back_up_daily()
    today = files.folder() / f"daily-{datetime.now(UTC).date()}.sqlite3"
    taken = today.read_bytes()
    table.player.type("d8+d10 vs 2")
    upkeep.back_up_daily()
    assert today.read_bytes() == taken
    older = [f"daily-2020-01-0{day}.sqlite3" for day in range(2, 6)]
    assert backups() == [*older, today.name, "replaced-2019.sqlite3"]


def test_a_site_that_nobody_has_used_keeps_its_older_backups(table):
    (files.folder() / "daily-2020-01-01.sqlite3").touch()
    os.utime(files.database(), (0, 0))
    upkeep.back_up_daily()
    assert backups() == ["daily-2020-01-01.sqlite3"]


def test_a_backup_is_taken_only_when_there_is_something_to_migrate(table, monkeypatch):
    monkeypatch.setattr(upkeep, "_upgrade", lambda: None)
    upkeep.migrate()
    assert backups() == []
    recorder = MigrationRecorder(connection)
    recorder.record_unapplied("campaigns", "0002_append_only")
    try:
        (files.folder() / "before-upgrade-2020-01-01-v1.sqlite3").touch()
        for _ in range(4):  # As when the migration fails, and the server is started again and again.
            upkeep.migrate()
    finally:
        recorder.record_applied("campaigns", "0002_append_only")
    earlier, taken = backups()
    assert earlier == "before-upgrade-2020-01-01-v1.sqlite3"
    assert taken.startswith("before-upgrade-")


def test_newer_data_is_refused(db):
    MigrationRecorder(connection).record_applied("a_later_app", "0001_initial")
    with pytest.raises(CommandError, match="made by a newer Twofold"):
        upkeep.migrate()
