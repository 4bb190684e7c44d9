"""Covers: the rectangles of a picture that only GMs see into. They are fractions of it, from its top left."""

from collections.abc import Iterable
from functools import lru_cache
from hashlib import sha256
from itertools import pairwise
from typing import NamedTuple

from common.errors import Refused
from common.pictures import Box

MAX_COVERS = 100
# Fine enough to tell any two pixels apart.
_DIGITS = 5


class Cover(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def box(self) -> Box:
        return Box(self.x, self.y, round(self.x + self.width, _DIGITS), round(self.y + self.height, _DIGITS))

    def holds(self, x: float, y: float) -> bool:
        """Whether this place is under the cover, or on its edge."""
        left, top, right, bottom = self.box
        return left <= x <= right and top <= y <= bottom


def fraction(value: float | str, field: str) -> float:
    """A place along a picture's side, checked and rounded."""
    try:
        number = round(float(value), _DIGITS)
    except (ValueError, OverflowError):
        number = -1
    if not 0 <= number <= 1:
        raise Refused(f"The {field} must be a fraction of the picture, from 0 to 1.", field=field)
    return abs(number)


def checked_cover(x: float | str, y: float | str, width: float | str, height: float | str) -> Cover:
    """A cover from outside, refused unless it has a size and lies within the picture."""
    cover = Cover(fraction(x, "x"), fraction(y, "y"), fraction(width, "width"), fraction(height, "height"))
    if not (cover.width and cover.height):
        raise Refused("A cover needs a width and a height.")
    # Its start and its size may each have been rounded up.
    if round(max(cover.box), _DIGITS - 1) > 1:
        raise Refused("A cover must lie within the picture.")
    return cover


def checked_covers(covers: Iterable[Cover]) -> list[Cover]:
    """A picture's covers, each once, refused if they are too many."""
    distinct = list(dict.fromkeys(checked_cover(*cover) for cover in covers))
    if len(distinct) > MAX_COVERS:
        raise Refused(f"A picture can have {MAX_COVERS} covers. Use fewer and larger ones.")
    return distinct


@lru_cache(maxsize=64)  # With many covers it would add a tenth to each drawing of a map.
def outline_of(covers: tuple[Cover, ...]) -> tuple[Box, ...]:
    """What the covers hide, as boxes that are the same however it was divided among them.

    So a cover that lies within others makes no difference to anything that a player gets.
    """
    boxes = sorted(cover.box for cover in covers)
    edges = sorted({edge for box in boxes for edge in (box.top, box.bottom)})
    # Each band of the picture, as its top, its bottom and the stretches across it that are hidden.
    bands: list[tuple[float, float, list[tuple[float, float]]]] = []
    for top, bottom in pairwise(edges):
        across = _joined((box.left, box.right) for box in boxes if box.top <= top < box.bottom)
        is_as_above = bands and bands[-1][2] == across
        bands.append((bands.pop()[0] if is_as_above else top, bottom, across))
    return tuple(Box(left, top, right, bottom) for top, bottom, across in bands for left, right in across)


def _joined(stretches: Iterable[tuple[float, float]]) -> list[tuple[float, float]]:
    """Sorted stretches of a line, with those that touch made one."""
    joined: list[tuple[float, float]] = []
    for start, end in stretches:
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(joined[-1][1], end))
        else:
            joined.append((start, end))
    return joined


def digest_of(outline: tuple[Box, ...]) -> str:
    """A short name for an outline, for addresses and ETags. It is empty where nothing is hidden."""
    return sha256(repr(outline).encode()).hexdigest()[:16] if outline else ""
