"""What each room adds to the tests that walk every address. A module here may have:

- `ROUTES`: its addresses, as in `tests.routes`;
- `furnish(world)`: makes one of each thing, adding keys to `world.values` and fields to `world.sent`;
- `finish(world)`: does the same afterwards, for what needs other rooms’ furniture;
- `plant(world, marker)`: makes secrets that hold the marker, and returns the values that would name them;
- `reads(world)`: more addresses, of pages or the API, for the leak test to read.
"""

import pkgutil
from importlib import import_module
from typing import NamedTuple


class Route(NamedTuple):
    level: str
    posts: dict | None = None  # A GET if None.
    # The status of a request that is allowed, but refused for a reason of its own.
    refusal: int | None = None


def gets(level, names):
    return dict.fromkeys(names.split(), Route(level))


def offered(name):
    modules = [import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)]
    return [getattr(module, name) for module in modules if hasattr(module, name)]
