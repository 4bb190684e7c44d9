"""Bringing together two people's edits of one text, line by line."""

from collections import Counter
from difflib import SequenceMatcher
from typing import NamedTuple

# Comparing takes time that grows with the square of this. A longer run of changes counts as one.
MAX_COMPARED = 400


class Change(NamedTuple):
    """The old lines from `start` to `end` became `lines`."""

    start: int
    end: int
    lines: tuple[str, ...]


def _distinct(lines: list[str]) -> list[tuple[str, str, int]]:
    """Turn lines into unique tokens, since repeated lines make difflib slow.

    Each is numbered, and a blank one goes by the line before it.
    """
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


def changes(old: list[str], new: list[str]) -> list[Change]:
    """List the changes that turn the old lines into the new."""
    head = _shared(old, new)
    tail = _shared(old[head:][::-1], new[head:][::-1])
    old = old[head : len(old) - tail]
    new = new[head : len(new) - tail]
    if max(len(old), len(new)) > MAX_COMPARED:
        return [Change(head, head + len(old), tuple(new))]
    steps = SequenceMatcher(None, _distinct(old), _distinct(new), autojunk=False).get_opcodes()
    made = []
    for _, a, b, c, d in steps:
        if b - a != d - c:
            made.append(Change(head + a, head + b, tuple(new[c:d])))
        else:
            pairs = enumerate(zip(old[a:b], new[c:d], strict=True), head + a)
            made += [Change(place, place + 1, (now,)) for place, (was, now) in pairs if was != now]
    return made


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


def merge(base: str, *, theirs: str, mine: str) -> tuple[str, bool]:
    """Apply both edits to `base`, and return the text and whether they clash.

    Where they clash, the text has their lines and then mine.
    """
    old = base.split("\n") if base else []
    made = dict.fromkeys([*changes(old, theirs.split("\n")), *changes(old, mine.split("\n"))])
    merged: list[str] = []
    reached = 0
    clash = False
    for start, end, lines in sorted(made, key=lambda change: (change.start, change.end > change.start)):
        clash = clash or start < reached
        merged += [*old[reached:start], *lines]
        reached = max(reached, end)
    return "\n".join(merged + old[reached:]).strip(), clash
