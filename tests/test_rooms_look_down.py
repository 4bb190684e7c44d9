"""No room names what a higher one declares. The import linter cannot see into strings or templates."""

import ast
import re
import tomllib
from functools import cache
from pathlib import Path

import pytest
from django.apps import apps

from campaigns.log.kinds import KINDS

ROOT = Path(__file__).parent.parent
CONTRACTS = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]["contracts"]
# The highest first.
ROOMS = next(contract["layers"] for contract in CONTRACTS if "campaigns" in contract.get("layers", ()))
# The log's format specifies rolls, contests and orders, so that a log can be verified without the rooms.
THE_FORMAT = ("campaigns/log/format.py", "campaigns/log/verify")
LOWER_ROOMS = ROOMS[1 : ROOMS.index("common") + 1]
DECLARING = ("*urls.py", "addresses.py")
LINK = re.compile(r"""\b(?:url\(|reverse\(|go_to\(\s*request,)\s*["'](\w+)["']""")
TEMPLATE = re.compile(r"""{%-? (?:extends|include|import|from) ["']([^"']+)""")
# Templates at the top belong to the lowest room that draws them. `base.html` is the frame of all.
SHARED = {
    "common": ["_content.html", "_forms.html", "_jobs.html", "error.html"],
    "characters": ["_dice.html"],
}


def strings_in(source):
    """The strings in some Python, but for the keys of dictionaries and the nouns that `counted` is given."""
    nodes = list(ast.walk(ast.parse(source)))
    left_out = set()
    for node in nodes:
        if isinstance(node, ast.Dict):
            left_out.update(node.keys)
        elif isinstance(node, ast.Call) and getattr(node.func, "id", "") == "counted":
            left_out.update(node.args)
    constants = [node for node in nodes if isinstance(node, ast.Constant) and node not in left_out]
    return {node.value for node in constants if isinstance(node.value, str)}


def above(room):
    return ROOMS[: ROOMS.index(room)]


def folders_above(room):
    """The folders of `templates/` that belong to higher rooms."""
    return ["site" if name == "twofold" else name for name in above(room)]


@cache
def addresses_above(room):
    """The names of the addresses that higher rooms declare."""
    paths = [path for name in above(room) for pattern in DECLARING for path in (ROOT / name).rglob(pattern)]
    return {name for path in paths for name in re.findall(r'name="(\w+)"', path.read_text())}


def links_upward(room, source):
    """The higher rooms' addresses that some Python or a template links to."""
    return set(LINK.findall(source)) & addresses_above(room)


def names_from_above(room, source):
    higher = above(room)
    kinds = {kind for kind, facts in KINDS.items() if facts.__module__.split(".")[0] in higher}
    prefixes = {kind.partition(".")[0] + "." for kind in kinds}
    tables = [model._meta.db_table for model in apps.get_models() if model.__module__.split(".")[0] in higher]
    return links_upward(room, source) | {
        string
        for string in strings_in(source)
        if string in kinds | prefixes
        or any(table in string for table in tables)
        or (string.endswith(".html") and string.split("/")[0] in folders_above(room))
    }


@pytest.mark.parametrize("room", LOWER_ROOMS)
def test_a_room_names_nothing_that_a_higher_one_declares(room):
    paths = [path.relative_to(ROOT).as_posix() for path in (ROOT / room).rglob("*.py")]
    found = {
        (path, name)
        for path in paths
        if "/migrations/" not in path and not path.startswith(THE_FORMAT)
        for name in names_from_above(room, (ROOT / path).read_text())
    }
    assert found == set()


@pytest.mark.parametrize("name", ["post", "note.", "SELECT * FROM rolls_mark", "story/_posts.html"])
def test_such_a_name_is_found(name):
    assert names_from_above("campaigns", f"use({name!r})") == {name}


@pytest.mark.parametrize("room", LOWER_ROOMS)
def test_nor_does_one_of_its_templates(room):
    templates = ROOT / "templates"
    paths = [*(templates / room).rglob("*.html"), *(templates / name for name in SHARED.get(room, ()))]
    found = set()
    for path in paths:
        source = path.read_text()
        drawn = {name for name in TEMPLATE.findall(source) if name.split("/")[0] in folders_above(room)}
        found |= {(path.name, name) for name in drawn | links_upward(room, source)}
    assert found == set()


@pytest.mark.parametrize("link", ["reverse('notes')", 'go_to(request, "notes")', "{{ url('notes', key) }}"])
def test_such_a_link_is_found(link):
    assert links_upward("campaigns", link) == {"notes"}
