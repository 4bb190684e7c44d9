"""Parts of addresses. Anything else is a 404 before it reaches the database."""

from django.urls.converters import IntConverter, StringConverter, register_converter


class Key(StringConverter):
    regex = "[0-9a-f]{12}"


class Seq(IntConverter):
    regex = "[0-9]{1,9}"


def register() -> None:
    register_converter(Key, "key")
    register_converter(Seq, "seq")
