"""Conditions on facts that have no column, as the database's own JSON lookups.

Each parses the facts of every entry that it is tried on, so narrow the entries by an index first.
"""

from django.db.models import JSONField, Q, TextField
from django.db.models.fields.json import HasKey, KeyTextTransform
from django.db.models.functions import Cast
from django.db.models.lookups import Exact

from campaigns.log.kinds import Facts

_FACTS = Cast("facts_text", JSONField())


def fact_is(declared: type[Facts], name: str, value: str | int) -> Q:
    """The condition that a fact has this value, which is not its default: the log leaves those out."""
    _check_declared(declared, name)
    if value == declared.model_fields[name].default:
        raise ValueError(f"The log leaves out “{name}” when it is {value!r}.")
    return Q(Exact(Cast(KeyTextTransform(name, _FACTS), TextField()), str(value)))


def has_fact(declared: type[Facts], name: str) -> Q:
    """The condition that a fact has any value but its default."""
    _check_declared(declared, name)
    return Q(HasKey(_FACTS, name))


def _check_declared(declared: type[Facts], name: str) -> None:
    if name not in declared.model_fields:
        raise ValueError(f"{declared.__name__} declares no fact “{name}”.")
