"""Queries that are built once and run many times. Django takes five times as long to build one as to run it.

    @prepared
    def _named(seat: Seat, name: str) -> QuerySet[Character]:
        return Character.objects.visible_to(seat).filter(name=name)

`_named(seat, "Ida")` returns a list. The function itself is called with slots in place of its arguments, so
it must only hand them to the query, never test them, and read nothing else that changes, such as the time.

- A number, text or datetime is one slot, and a collection of them is a list of slots, for `__in`.
- A model's fields are slots, but for those with choices, such as a seat's role.
- Those fields and keyword arguments arrive as they are. A query is kept for each combination of them, so
  a keyword is for a flag or a constant.
"""

from collections.abc import Callable, Collection, Hashable, Sequence
from datetime import datetime
from functools import cache, wraps
from operator import attrgetter, itemgetter
from typing import Any, NoReturn, ParamSpec, TypeVar

from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import Expression, Field, ForeignKey, Model, QuerySet, Value
from django.db.models import query as iterables

from common import db

P = ParamSpec("P")
R = TypeVar("R")

# A query about more values than this is built each time, which bounds what is kept.
MOST_SLOTS = 128


class Slot(Expression):
    """Stands for whatever `pick` finds among the arguments of each call."""

    def __init__(self, pick: Callable[[Sequence[Any]], Any], output_field: "Field[Any, Any]") -> None:
        super().__init__(output_field)
        self.pick = pick

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        return "%s", [self]

    def get_group_by_cols(self) -> list[Any]:
        return []

    def value_in(self, args: Sequence[Any]) -> Any:
        value = self.pick(args)
        return connection.ops.adapt_datetimefield_value(value) if isinstance(value, datetime) else value

    def __str__(self) -> NoReturn:
        raise TypeError("A slot has no text. Work it out first, and pass it as an argument.")


@cache
def _with_choices(model: type[Model]) -> list[str]:
    return [field.attname for field in model._meta.fields if field.choices]


def _room_for(values: Collection[Any]) -> int:
    """A power of two, so that there are few sizes. The last value fills the rest."""
    return len(values) and 1 << (len(values) - 1).bit_length()


def _shape(arg: Any) -> Hashable:
    if isinstance(arg, Model):
        return tuple(getattr(arg, name) for name in _with_choices(type(arg)))
    return _room_for(arg) if isinstance(arg, list) else None


def _stand_in(place: int, arg: Any) -> Any:
    def for_item(n: int) -> Slot:
        return Slot(lambda args: args[place][min(n, len(args[place]) - 1)], Value(arg[0]).output_field)

    if isinstance(arg, Model):
        model = _of_slots(type(arg), place)
        vars(model).update((name, getattr(arg, name)) for name in _with_choices(type(arg)))
        return model
    if isinstance(arg, list):
        return [for_item(n) for n in range(_room_for(arg))]
    return Slot(itemgetter(place), Value(arg).output_field)


def _of_slots(model: type[Model], place: int, path: str = "") -> Model:
    """With what it must belong to, as a seat does to its campaign."""

    def for_field(field: "Field[Any, Any]") -> Slot:
        read = attrgetter(path + field.attname)
        return Slot(lambda args: read(args[place]), field)

    made = model(*map(for_field, model._meta.fields))
    for field in model._meta.fields:
        if isinstance(field, ForeignKey) and not field.null:
            field.set_cached_value(made, _of_slots(field.remote_field.model, place, f"{path}{field.name}."))
    return made


def _row_maker(queryset: Any, compiler: Any) -> Callable[[Sequence[Any]], Any]:
    """What iterating over the queryset does with each row. Django has no public way to ask for that."""
    if queryset._iterable_class is iterables.ValuesListIterable:
        return tuple
    if queryset._iterable_class is iterables.FlatValuesListIterable:
        return itemgetter(0)
    if queryset._iterable_class is not iterables.ModelIterable or queryset._prefetch_related_lookups:
        raise TypeError("A prepared query gives models, with nothing prefetched, or a `values_list`.")
    own = compiler.klass_info["select_fields"]
    names = [compiler.select[column][0].target.attname for column in own]
    related = iterables.get_related_populators(compiler.klass_info, compiler.select, DEFAULT_DB_ALIAS)  # type: ignore[attr-defined]

    def model_from(row: Sequence[Any]) -> Any:
        made = queryset.model.from_db(DEFAULT_DB_ALIAS, names, row[own[0] : own[-1] + 1])
        for each in related:
            each.populate(row, made)
        for name, column in compiler.annotation_col_map.items():
            setattr(made, name, row[column])
        return made

    return model_from


def _compiled(queryset: QuerySet[Any, R]) -> Callable[[Sequence[Any]], list[R]]:
    compiler: Any = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
    try:
        sql, params = compiler.as_sql()
    except EmptyResultSet:
        return lambda args: []
    converters = compiler.get_converters([column for column, *_ in compiler.select])
    make, width = _row_maker(queryset, compiler), compiler.col_count

    def run(args: Sequence[Any]) -> list[R]:
        rows = db.run(sql, *[each.value_in(args) if type(each) is Slot else each for each in params])
        return [make(row[:width]) for row in compiler.apply_converters(rows, converters)]

    return run


def prepared(build: Callable[P, QuerySet[Any, R]]) -> Callable[P, list[R]]:
    built: dict[Hashable, Callable[[Sequence[Any]], list[R]]] = {}
    build_with: Callable[..., QuerySet[Any, R]] = build

    @wraps(build)
    def run(*given: P.args, **options: P.kwargs) -> list[R]:
        args = [list(arg) if hasattr(arg, "__iter__") and not isinstance(arg, str) else arg for arg in given]
        if any(isinstance(arg, list) and len(arg) > MOST_SLOTS for arg in args):
            return list(build_with(*args, **options))
        if (shape := (*map(_shape, args), *options.items())) not in built:
            built[shape] = _compiled(build_with(*map(_stand_in, range(len(args)), args), **options))
        return built[shape](args)

    return run
