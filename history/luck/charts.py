"""Where things go on a chart, in percent of its box, so that a chart stretches and its text does not."""

from itertools import accumulate
from math import floor, log10
from operator import add
from typing import NamedTuple

from history.luck.chance import Trial
from history.luck.counts import Counts

CHECKPOINTS = 6


class Gauge(NamedTuple):
    """Where a trial's marks go on a bar.

    The expected count is at 50, and the range of chance takes the middle half.
    """

    low: float
    high: float
    hits: float


def gauge(trial: Trial) -> Gauge:
    """Place a trial's usual range and its hits along a gauge."""

    def place(count: float) -> float:
        """A count's place along the gauge, in percent, with the expected count in the middle."""
        return round(min(max(50 + 25 * (count - trial.expected) / trial.reach, 3), 97), 1)

    low = max(trial.expected - trial.reach, 0)
    high = min(trial.expected + trial.reach, trial.tries)
    return Gauge(place(low), place(high), place(trial.hits))


class Columns(NamedTuple):
    """Where the marks go on the chart of a die's faces, measured down from the top."""

    low: float
    expected: float
    high: float
    faces: list[tuple[float, float]]


def columns(faces: list[Trial]) -> Columns:
    """Lay out the chart of how often each face of a die came up, against the usual range."""
    fair = faces[0]
    reach = max(1.4 * fair.reach, *(abs(face.ahead) for face in faces))
    bottom = max(fair.expected - reach, 0)
    top = fair.expected + reach

    def place(count: float) -> float:
        """A count's distance from the top of the chart."""
        return round(5 + 77 * (top - count) / (top - bottom), 1)

    tips = [(round(100 * (n + 0.5) / len(faces), 1), place(face.hits)) for n, face in enumerate(faces)]
    return Columns(
        place(max(fair.expected - fair.reach, 0)),
        place(fair.expected),
        place(fair.expected + fair.reach),
        tips,
    )


class Timeline(NamedTuple):
    """Successes ahead of the odds, roll after roll."""

    line: str
    band: str
    end: float
    ticks: list[tuple[float, int]]
    checkpoints: list[tuple[int, Trial]]  # A seq, and everything up to it.


def timeline(counts: Counts) -> Timeline:
    """Lay out the chart of successes above or below the expected number, as rolls add up."""
    keys = sorted(counts.periods)
    sums = accumulate((counts.periods[key] for key in keys), lambda sofar, more: list(map(add, sofar, more)))
    points = [Trial(), *map(Trial.of, sums)]
    top = 1.08 * max(max(point.reach, abs(point.ahead), 1) for point in points)

    def height(ahead: float) -> float:
        """The distance from the top of the chart for being this many hits ahead."""
        return round(50 - 50 * ahead / top, 1)

    across = [round(100 * point.tries / points[-1].tries, 1) for point in points]
    line = []
    upper = []
    lower = []
    for x, point in zip(across, points, strict=True):
        line.append(f"{x},{height(point.ahead)}")
        upper.append(f"{x},{height(min(point.reach, point.tries - point.expected))}")
        lower.append(f"{x},{height(-min(point.reach, point.expected))}")
    size = 10 ** floor(log10(top / 1.08))
    step = max(n * size for n in (1, 2, 5) if n == 1 or n * size <= top / 1.5)
    shown = sorted({-(-len(keys) * n // CHECKPOINTS) for n in range(1, CHECKPOINTS + 1)})
    return Timeline(
        line=" ".join(line),
        band=" ".join(upper + lower[::-1]),
        end=height(points[-1].ahead),
        ticks=[(height(n * step), n * step) for n in range(-3, 4) if abs(n * step) < 0.97 * top],
        checkpoints=[(((keys[n - 1] + 1) << counts.shift) - 1, points[n]) for n in shown],
    )
