"""Servers share the data folder; a command that replaces or moves the data needs it alone.

The lock is an empty SQLite file's: that works on every system, and ends with its process however it dies.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager

from django.conf import settings
from django.core.management import CommandError


def serving() -> AbstractContextManager[None]:
    return _held("BEGIN", "This site is being restored or moved. Start it again when that has finished.")


def alone() -> AbstractContextManager[None]:
    return _held("BEGIN EXCLUSIVE", f"Twofold is running on {settings.DATA_DIR}. Stop it, then try again.")


@contextmanager
def _held(begin: str, refusal: str) -> Iterator[None]:
    path = settings.DATA_DIR / "lock"
    with closing(sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)) as lock:
        try:
            lock.execute("PRAGMA journal_mode=OFF")
            lock.execute(begin)
            lock.execute("SELECT 1 FROM sqlite_master").fetchall()
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise CommandError(refusal) from error
        yield
