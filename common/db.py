"""Write transactions, and the few statements that Django has no words for."""

import threading
from collections.abc import Iterable, Iterator, Sequence, Sized
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TYPE_CHECKING, Any, TypeVar

from django.core.exceptions import ObjectDoesNotExist
from django.db import DEFAULT_DB_ALIAS, connections, models, transaction
from django.db.models import Manager, Model, QuerySet

from common.errors import Missing

M = TypeVar("M", bound=Model)

# SQLite's writers poll for the lock; queueing here instead halves the slowest waits.
_sqlite_writer = threading.RLock()


if TYPE_CHECKING:
    _TextField = models.TextField[str, str]
else:
    _TextField = models.TextField


class LastTextField(_TextField):
    """A long text that stays its table's last, as SQLite reads through a column to reach another."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.creation_counter += 10**9  # Django orders a model's fields by it.


def is_sqlite() -> bool:
    return connections[DEFAULT_DB_ALIAS].vendor == "sqlite"


@contextmanager
def atomic() -> Iterator[None]:
    """Open a write transaction. Use it for every write, so that locks are always taken in one order."""
    with _sqlite_writer if is_sqlite() else nullcontext(), transaction.atomic():
        yield


def queued_read() -> AbstractContextManager[None]:
    """Make one batch of a long read queue with SQLite's writers. On PostgreSQL it does nothing.

    Otherwise a roll would poll for the lock between two batches, and share the GIL with every long reader.
    """
    return atomic() if is_sqlite() else nullcontext()


def run(sql: str, *params: Any) -> list[tuple[Any, ...]]:
    """Execute one SQL statement, and return its rows if it has any."""
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(sql, params)
        # Not `description`, which psycopg builds anew each time. SQLite can fetch after any statement.
        return [] if getattr(cursor, "rownumber", 0) is None else list(cursor.fetchall())


def run_for_each(sql: str, rows: Iterable[Sequence[Any]]) -> None:
    """Execute one SQL statement for each row of parameters."""
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.executemany(sql, list(rows))


def placeholders(values: Sized) -> str:
    """Return the list that follows IN, with a placeholder for each value."""
    return f"({', '.join(['%s'] * len(values))})"


def update(row: Model, **values: Any) -> None:
    """Set these fields on the instance, and save them alone."""
    for name, value in values.items():
        setattr(row, name, value)
    row.save(update_fields=values)


def get_or_missing(rows: QuerySet[M] | Manager[M], **lookup: object) -> M:
    """Return the one row that matches, or raise `Missing`."""
    try:
        return rows.get(**lookup)
    except ObjectDoesNotExist:
        raise Missing from None
