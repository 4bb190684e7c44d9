"""Write transactions, and plain SQL for the hot paths, where building a query costs ten times running it."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cache
from operator import attrgetter
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.models import Model

M = TypeVar("M", bound=Model)

# SQLite's writers poll for the lock; queueing here instead halves the slowest waits.
_sqlite_writer = threading.RLock()


def is_sqlite() -> bool:
    return connections[DEFAULT_DB_ALIAS].vendor == "sqlite"


@contextmanager
def atomic() -> Iterator[None]:
    """Use this for every write transaction, so that locks are always taken in one order."""
    with _sqlite_writer if is_sqlite() else nullcontext(), transaction.atomic():
        yield


def run(sql: str, *params: Any) -> list[tuple[Any, ...]]:
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(sql, params)
        # Not `description`, which psycopg builds anew each time. SQLite can fetch after any statement.
        return [] if getattr(cursor, "rownumber", 0) is None else list(cursor.fetchall())


def places(values: Sequence[Any]) -> str:
    return ", ".join(["%s"] * len(values))


@cache
def columns(model: type[Model], alias: str) -> str:
    return ", ".join(f'{alias}."{field.column}"' for field in model._meta.concrete_fields)


def build(model: type[M], row: tuple[Any, ...]) -> M:
    """For models whose columns need no conversion: text, numbers and booleans."""
    return model.from_db(DEFAULT_DB_ALIAS, (), row)


def select(model: type[M], clause: str, *params: Any) -> list[M]:
    """`clause` follows `FROM table t`."""
    rows = run(f"SELECT {columns(model, 't')} FROM {model._meta.db_table} t {clause}", *params)
    return [build(model, row) for row in rows]


@cache
def _names(model: type[Model]) -> tuple[str, ...]:
    return tuple(field.attname for field in model._meta.concrete_fields if not field.primary_key)


@cache
def _insert(model: type[Model], names: tuple[str, ...]) -> str:
    quoted = ", ".join(f'"{name}"' for name in names)
    return f"INSERT INTO {model._meta.db_table} ({quoted}) VALUES ({places(names)})"


def insert(row: Model) -> None:
    names = _names(type(row))
    row.pk = run(f"{_insert(type(row), names)} RETURNING id", *attrgetter(*names)(row))[0][0]
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS


def insert_values(model: type[Model], names: tuple[str, ...], rows: Iterable[Sequence[Any]]) -> None:
    """For more rows than are worth making instances of. `names` are all the columns but the primary key."""
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.executemany(_insert(model, names), list(rows))


def insert_all(rows: Sequence[Model]) -> None:
    """Leaves the instances without their primary keys."""
    if rows:
        names = _names(type(rows[0]))
        insert_values(type(rows[0]), names, map(attrgetter(*names), rows))


def update(row: Model, **values: Any) -> None:
    """Set these fields on the instance, and save them alone."""
    for name, value in values.items():
        setattr(row, name, value)
    row.save(update_fields=values)
