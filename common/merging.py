"""Bringing together two people's edits of one text, line by line."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple

# How many times the lines between two matches are compared again, which bounds the time.
_ROUNDS = 6


class Change(NamedTuple):
    """The old lines from `start` to `end` became `lines`."""

    start: int
    end: int
    lines: tuple[str, ...]

    @property
    def only_adds_words(self) -> bool:
        return self.start == self.end and any(map(str.strip, self.lines))


def _distinct(lines: list[str]) -> list[tuple[str, str, int]]:
    """Turn lines into unique tokens. Each is numbered, and a blank one goes by the line before it."""
    seen: Counter[tuple[str, str]] = Counter()
    tokens = []
    for before, line in zip(["", *lines], lines, strict=False):
        token = (line, "" if line.strip() else before)
        seen[token] += 1
        tokens.append((*token, seen[token]))
    return tokens


def _shared(one: list[str], other: list[str]) -> int:
    """Count the lines that both lists start with."""
    differing = (place for place, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def landmarks(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[int, int]]:
    """The places in both lists of the longest series of lines that each has once, and in the same order."""
    in_old = Counter(old)
    in_new = Counter(new)
    places = {line: place for place, line in enumerate(new) if in_new[line] == 1 == in_old[line]}
    # For each length, the series that ends soonest in the new lines: its last pair, and the rest of it.
    ends: list[int] = []
    series: list[Any] = [None]
    for place, line in enumerate(old):
        if line in places:
            length = bisect_left(ends, places[line])
            ends[length : length + 1] = [places[line]]
            series[length + 1 : length + 2] = [((place, places[line]), series[length])]
    pairs = []
    rest = series[-1]
    while rest:
        pair, rest = rest
        pairs.append(pair)
    return pairs[::-1]


def changes(old: list[str], new: list[str]) -> list[Change]:
    """List the changes that turn the old lines into the new. The time grows about as the lines do."""
    return list(_changes(old, new, 0, _ROUNDS))


def _changes(old: list[str], new: list[str], start: int, rounds: int) -> Iterator[Change]:
    """Yield the changes in a run of lines, whose first was old line `start`."""
    head = _shared(old, new)
    tail = _shared(old[head:][::-1], new[head:][::-1])
    old = old[head : len(old) - tail]
    new = new[head : len(new) - tail]
    start += head
    if rounds and old and new and (kept := _matched(old, new)):
        old_from = new_from = 0
        for old_to, new_to in [*kept, (len(old), len(new))]:
            if old_from < old_to or new_from < new_to:
                yield from _changes(old[old_from:old_to], new[new_from:new_to], start + old_from, rounds - 1)
            old_from = old_to + 1
            new_from = new_to + 1
    elif len(old) != len(new):
        yield Change(start, start + len(old), tuple(new))
    else:
        pairs = enumerate(zip(old, new, strict=True), start)
        yield from (Change(place, place + 1, (now,)) for place, (was, now) in pairs if was != now)


def _matched(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """The places of lines that both have: those that stand once if there are any, or else any in turn."""
    once = [pair for pair in landmarks(old, new) if old[pair[0]].strip()]
    return once or landmarks(_distinct(old), _distinct(new))


def moved(place: int, made: list[Change]) -> int:
    """Where the gap before old line `place` is now. It stays with what came before it."""
    shift = 0
    for start, end, lines in made:
        if place <= start:
            break
        if place < end:
            return start + shift + min(place - start, len(lines))
        shift += len(lines) - (end - start)
    return place + shift


def merge(base: str, *, theirs: str, mine: str, two_writers: bool = False) -> tuple[str, bool]:
    """Apply both edits to `base`, and return the text and whether they clash.

    Where they clash, the text has their lines and then mine. A change that both made is made once, but lines
    that `two_writers` each added are kept twice.
    """
    old = base.split("\n") if base else []
    made = changes(old, theirs.split("\n"))
    shared = {change for change in made if not (two_writers and change.only_adds_words)}
    made += [change for change in changes(old, mine.split("\n")) if change not in shared]
    merged: list[str] = []
    reached = 0
    clash = False
    for start, end, lines in sorted(made, key=lambda change: (change.start, change.end > change.start)):
        clash = clash or start < reached
        merged += [*old[reached:start], *lines]
        reached = max(reached, end)
    return "\n".join(merged + old[reached:]).strip(), clash
