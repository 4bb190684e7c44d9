"""The properties at the top of a note that give its title, tags, other names, cover and part in an adventure.

Each is read and written by itself, so the rest stays as it was typed, even if it is not good YAML.
"""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from common import text
from common.secret_blocks import without_secrets
from common.secret_spellings import find_front_matter
from world.kinds import MAX_NAMES
from world.targets import link_key

_LONGEST_PROPERTY = 5000
_PROPERTY = re.compile(
    r"""^["']?(?P<name>title|tags?|alias|aliases|image|banner|cover"""
    r"""|hero|start|campaign|rules|description|accent)["']?[ \t]*:"""
    r"(?P<value>.*(?:\n+[ \t\]-].*)*)",
    re.IGNORECASE | re.MULTILINE,
)
_FIELDS = {"title": "title", "tag": "tags", "tags": "tags", "alias": "aliases", "aliases": "aliases"}
_PLAIN = re.compile(r"\w[\w ,./-]*")
_PICTURE = re.compile(r"\[\[(?P<linked>[^\[\]|]+)|\]\(<?(?P<address>[^()<>]+)")


class Front(NamedTuple):
    """What a note's front matter says."""

    title: str
    tags: list[str]
    aliases: list[str]
    # The files that it names as pictures. The first that is here is the cover.
    covers: list[str]


def as_name(written: str) -> str:
    """Make words fit to be a title or a tag that every reader sees, by cutting what would be refused."""
    return " ".join(text.printable(without_secrets(written)).split())[: text.NAME].strip()


def _properties(body: str) -> list[re.Match[str]]:
    """Find the properties that a note has a use for."""
    front = find_front_matter(body)
    return list(_PROPERTY.finditer(body, front.inside.start, front.inside.stop)) if front else []


def _field_of(found: re.Match[str]) -> str:
    """What a property gives, under whichever of its names it was written."""
    return _FIELDS.get(name := found["name"].lower(), name)


@lru_cache(maxsize=64)  # Saving a note reads each property several times, and YAML is slow.
def _value(written: str) -> Any:
    """Read a property's value as YAML, or as it was typed if YAML makes nothing of it."""
    import yaml  # Here and below, since most sites never see front matter.

    typed = written.strip()
    if _PLAIN.fullmatch(typed) or len(typed) > _LONGEST_PROPERTY:
        return "" if typed == "null" else typed[:_LONGEST_PROPERTY]
    try:
        return yaml.load(f"value: {written}", yaml.BaseLoader)["value"]
    except (yaml.YAMLError, RecursionError):
        return typed


def _names(names: Iterable[Any]) -> list[str]:
    """As many of these as a note can have for tags or aliases, without repeats."""
    found: dict[str, str] = {}
    for name in names:
        if isinstance(name, str) and (name := as_name(name)):
            found.setdefault(link_key(name), name)
    return list(found.values())[:MAX_NAMES]


def _listed(value: Any, between: str) -> list[str]:
    """The texts in a value, which may be a list or have signs `between` them."""
    values = re.split(between, value) if isinstance(value, str) else value
    return [each for each in values if isinstance(each, str)]


def _picture(written: str) -> str:
    """The file that a property names, whether plainly, in quotes or as a link."""
    if link := _PICTURE.search(written):
        return (link["linked"] or link["address"]).strip()
    value = _value(written)
    return value if isinstance(value, str) else "".join(_listed(value, ",")[:1])


def read_front(body: str) -> Front:
    """Read a text's front matter. Whatever it does not give is empty."""
    given = {_field_of(each): each["value"] for each in _properties(body)}
    title, tags, aliases = (
        _value(given[name]) if name in given else "" for name in ("title", "tags", "aliases")
    )
    return Front(
        as_name(title) if isinstance(title, str) else "",
        _names(tag.removeprefix("#") for tag in _listed(tags, r"[,\s]+")),
        _names(_listed(aliases, ",")),
        [file for name in ("cover", "image", "banner") if name in given and (file := _picture(given[name]))],
    )


def read_property(body: str, name: str) -> str:
    """Read one property that holds a line of text, without any secret in it. It is empty if there is none."""
    written = [each["value"] for each in _properties(body) if _field_of(each) == name]
    value = _value(written[-1]) if written else ""
    return " ".join(text.printable(without_secrets(value)).split()) if isinstance(value, str) else ""


def is_marked(body: str, name: str) -> bool:
    """Whether a property is true, as in `hero: true`."""
    return read_property(body, name).lower() in ("true", "yes")


def fields_after(old: str, new: str, fields: Mapping[str, Any]) -> dict[str, Any]:
    """Those of a note's title, tags and aliases that change as its text goes from `old` to `new`."""
    was = read_front(old)
    now = read_front(new)
    after: dict[str, Any] = {"title": now.title} if now.title not in ("", was.title) else {}
    for field in ("tags", "aliases"):
        if (names := getattr(now, field)) != (dropped := getattr(was, field)):
            after[field] = _names([*names, *(name for name in fields[field] if name not in dropped)])
    return {field: value for field, value in after.items() if value != fields[field]}


def with_fields(body: str, *, title: str, tags: list[str], aliases: list[str], file_title: str) -> str:
    """The text with front matter that gives these fields. A title that is its `file_title` needs none."""
    front = read_front(body)
    if title != (front.title or file_title):
        body = with_property(body, "title", title)
    if tags != front.tags:
        body = with_property(body, "tags", [f"#{tag}" if tag.startswith("#") else tag for tag in tags])
    if aliases != front.aliases:
        body = with_property(body, "aliases", aliases)
    return body


def with_property(body: str, field: str, value: str | list[str]) -> str:
    """Write one property, in the place and under the name that it has, or else last."""
    import yaml

    standing = [each for each in _properties(body) if _field_of(each) == field]
    name = standing[-1]["name"] if standing else field
    written = yaml.safe_dump({name: value}, allow_unicode=True, width=_LONGEST_PROPERTY).rstrip()
    if standing:
        return body[: standing[-1].start()] + written + body[standing[-1].end() :]
    if front := find_front_matter(body):
        return f"{body[: front.inside.stop]}\n{written}{body[front.inside.stop :]}"
    return f"---\n{written}\n---\n{body}".rstrip()
