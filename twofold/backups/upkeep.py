"""What `serve` does by itself to keep a site's data safe."""

import logging
import threading
import time
from datetime import UTC, datetime

from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder

from common import db
from twofold.backups import files, versions

KEPT = {"daily": 5, "before-upgrade": 3}
CHECK_SECONDS = 60 * 60

logger = logging.getLogger(__name__)


def migrate() -> None:
    before_migrating()
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        call_command("migrate", verbosity=0)


def before_migrating() -> None:
    """Refuses newer data, and backs up an SQLite site that is about to change shape."""
    applied = MigrationRecorder(connection).applied_migrations()
    if applied and versions.is_older(applied, what="This site’s database") and db.is_sqlite():
        # An upgrade that fails at every start must not push out the backup from before it began.
        shape = f"v{len(applied)}"
        _back_up("before-upgrade", f"{files.stamp()}-{shape}", supersedes=f"*-{shape}")


def start_daily() -> None:
    """Call once, after migrating. PostgreSQL hosts use pg_dump instead."""
    if db.is_sqlite():
        threading.Thread(target=_keep_backing_up, name="backups", daemon=True).start()


def back_up_daily() -> None:
    today = datetime.now(UTC).date().isoformat()
    if newest := max(files.folder().glob("daily-*.sqlite3"), default=None):
        # A site that nobody plays on must not push out its older backups with copies of the last.
        unchanged = files.database().stat().st_mtime < newest.stat().st_mtime - CHECK_SECONDS
        if unchanged or today in newest.name:
            return
    _back_up("daily", today)


def _keep_backing_up() -> None:
    while True:
        try:
            back_up_daily()
        except (CommandError, OSError) as error:
            logger.error("The daily backup failed, and will be tried again in an hour. %s", error)
        time.sleep(CHECK_SECONDS)


def _back_up(kind: str, when: str, *, supersedes: str = "") -> None:
    with files.explained("Could not use the backups folder"):
        folder = files.folder()
        files.sweep(folder, kind)
        files.back_up(folder / f"{kind}-{when}.sqlite3")
        for old in sorted(folder.glob(f"{kind}-{supersedes}.sqlite3"))[:-1]:
            old.unlink()
        for old in sorted(folder.glob(f"{kind}-*.sqlite3"))[: -KEPT[kind]]:
            old.unlink()
