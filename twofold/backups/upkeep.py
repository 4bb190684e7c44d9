"""What `serve` does by itself to keep a site's data safe."""

import logging
import threading
import time
from datetime import UTC, datetime

from django.contrib.sessions.backends.db import SessionStore
from django.core.management import CommandError, call_command
from django.db import Error, connection
from django.db.migrations.recorder import MigrationRecorder

from campaigns.log import triggers
from campaigns.pictures.services import clear_all_unused
from campaigns.sessions.searching import find_all_sessions
from characters.services import removals
from common import db
from common.jobs.models import Job
from notify.push import devices
from twofold.backups import files, lock, recording, taken_back_file, versions
from twofold.serving import disk

KEPT = {"daily": 5, "before-upgrade": 3}
CHECK_SECONDS = 60 * 60
# The most that a worker holds, with every one of its threads busy.
CONNECTIONS_A_WORKER = 30

logger = logging.getLogger(__name__)


def migrate() -> None:
    """Upgrade older data, whole or not at all, and refuse newer data. An SQLite site is backed up first."""
    with lock.preparing():
        applied = MigrationRecorder(connection).applied_migrations()
        if versions.is_older(applied, what="This site’s database"):
            if applied and db.is_sqlite():
                # An upgrade that fails at every start must not push out the backups of earlier ones.
                shape = f"v{len(applied)}"
                _back_up("before-upgrade", f"{files.stamp()}-{shape}", supersedes=f"*-{shape}")
            _upgrade()
        if not _has_triggers():
            triggers.install()


def _upgrade() -> None:
    """Migrate in one transaction, because Django may commit a migration and only then record that it ran.

    SQLite's foreign key checks can only be turned off outside a transaction. Migrating makes its own.
    """
    with connection.constraint_checks_disabled(), db.atomic():
        if not db.is_sqlite():
            db.run("SET CONSTRAINTS ALL IMMEDIATE")  # A table with checks pending cannot be altered.
        call_command("migrate", verbosity=0)


def _has_triggers() -> bool:
    """Whether the database has both triggers that guard entries against updates and deletes."""
    listing = (
        "SELECT name FROM sqlite_master WHERE type = 'trigger'"
        if db.is_sqlite()
        else "SELECT tgname FROM pg_trigger WHERE tgenabled <> 'D'"
    )
    return {("entry_update",), ("entry_delete",)} <= set(db.run(listing))


def warn_of_too_few_connections(workers: int) -> None:
    if not db.is_sqlite():
        [(most,)], [(reserved,)] = (
            db.run("SHOW max_connections"),
            db.run("SHOW superuser_reserved_connections"),
        )
        needed = workers * CONNECTIONS_A_WORKER + int(reserved)
        if needed > int(most):
            logger.warning(
                "At their busiest these workers need max_connections = %s in PostgreSQL, which has %s.",
                needed,
                most,
            )


def start_hourly() -> None:
    """Start the thread that does the hourly upkeep. Call it once, after migrating."""
    threading.Thread(target=_every_hour, name="upkeep", daemon=True).start()


def delete_expired() -> None:
    """Delete expired sessions and jobs, old removals and devices, and unused pictures."""
    with db.atomic():
        SessionStore.clear_expired()
        removals.forget_old()
        Job.objects.expired().delete()
        devices.forget_old()
    clear_all_unused()


def back_up_daily() -> None:
    """Make today's backup, unless there is one or the database is unchanged since the last."""
    today = datetime.now(UTC).date().isoformat()
    if newest := max(files.folder().glob("daily-*.sqlite3"), default=None):
        # A site that nobody plays on must not push out its older backups with copies of the last.
        unchanged = files.database().stat().st_mtime < newest.stat().st_mtime - CHECK_SECONDS
        if unchanged or today in newest.name:
            return
    _back_up("daily", today)


def _every_hour() -> None:
    """Loop for ever: catch the record up, find old sessions, back up, wait, and delete what has expired."""
    while True:
        try:
            recording.catch_up()
        except Exception:  # Whatever it is, the backups must go on.
            logger.exception(
                "Could not bring %s up to date, and will try again in an hour.", taken_back_file.path()
            )
        try:
            find_all_sessions()
        except Exception:
            logger.exception("Could not find the game sessions in a log, and will try again in an hour.")
        connection.close()
        try:
            if db.is_sqlite():  # PostgreSQL's hosts use pg_dump.
                back_up_daily()
        except (CommandError, OSError) as error:
            logger.error("The daily backup failed, and will be tried again in an hour. %s", error)
        time.sleep(CHECK_SECONDS)
        try:
            delete_expired()
        except Error as error:
            logger.error("Could not delete what has expired, and will try again in an hour. %s", error)
        connection.close()


def _back_up(kind: str, when: str, *, supersedes: str = "") -> None:
    """Take a backup of this kind, and delete those that it supersedes or that are too old to keep."""
    with files.explained("Could not use the backups folder"):
        folder = files.folder()
        disk.delete_drafts(folder, kind)
        files.back_up(folder / f"{kind}-{when}.sqlite3")
        for old in sorted(folder.glob(f"{kind}-{supersedes}.sqlite3"))[:-1]:
            old.unlink()
        for old in sorted(folder.glob(f"{kind}-*.sqlite3"))[: -KEPT[kind]]:
            old.unlink()
