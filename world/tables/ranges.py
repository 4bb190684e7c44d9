"""A table's dice, the range of each line, and the totals that have no line or several."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

from common.text import listed, plain_signs
from rules.errors import RulesError
from rules.notation import parse_plain
from rules.plain import MAX_SIDES, PlainRoll

DICE = re.compile(
    r"(?<![\w+])\d{0,3}d(?:\d{1,4}|%)(?: ?\+ ?\d{0,3}d\d{1,4}|[+-]\d{1,6})*(?![\w%])", re.IGNORECASE
)
_RANGE = re.compile(
    r"(?P<below>≤ ?|<= ?|up to )?(?P<above>≥ ?|>= ?)?(?P<first>\d{1,7})"
    r"(?: ?(?:--?|—|‒|‑|to|\.\.|…) ?(?P<last>\d{1,7}))?"
    r"(?: ?(?P<more>\+|or (?:more|higher|above|over))| ?(?P<less>-|or (?:less|lower|below|under)))?[.:)*†]?"
)
_BETWEEN_RANGES = re.compile(r",|&| or (?=\d)")
_USUAL_SIDES = (4, 6, 8, 10, 12, 20, 100)
_MOST_TOTALS = 2000
_MOST_NAMED = 6


def dice_of(written: str) -> PlainRoll | None:
    """Parse text as plain dice, or return None if it is not."""
    try:
        return parse_plain(written)
    except RulesError:
        return None


def dice_in(heading: str) -> PlainRoll | None:
    """The first dice named in a heading, or None if there are none or they have too many totals."""
    found = DICE.search(heading)
    dice = dice_of(found[0]) if found else None
    return dice if dice and len(dice.span) <= _MOST_TOTALS else None


def label(dice: PlainRoll) -> str:
    """Dice as a short label, such as "d6" or "2d6"."""
    return re.sub(r"\b1d", "d", str(dice).removeprefix("sum "))


def dice_for(dice: PlainRoll, cells: Iterable[str]) -> PlainRoll:
    """The dice that a table with these first cells is rolled with.

    A table of 66 lines may call its die a d66 too. It shows that by counting from 1 and not from 11.
    """
    if dice.digits and any(each.start == 1 for cell in cells for each in ranges_in(cell, dice)):
        return PlainRoll(((1, dice.span[-1] - dice.bonus),), dice.bonus)
    return dice


def _parts(cell: str) -> list[re.Match[str]]:
    """The ranges that are written in a cell, or nothing if any of it is not one."""
    parts = [_RANGE.fullmatch(part.strip()) for part in _BETWEEN_RANGES.split(plain_signs(cell).lower())]
    return [part for part in parts if part] if all(parts) else []


def is_range(cell: str) -> bool:
    return bool(_parts(cell))


def _printed(digits: str) -> int:
    """A number as dice are printed: a d10's 0 is ten, and 00 is a hundred."""
    return int(digits) or int(10 ** len(digits))


def ranges_in(cell: str, dice: PlainRoll) -> list[range]:
    """The totals that a cell such as `4`, `1–3`, `96-00`, `19+` or `1, 3` covers. Empty for anything else."""
    possible = dice.span
    ranges = []
    for part in _parts(cell):
        is_open_below = part["less"] or part["below"]
        number = _printed if possible.start > 0 and not is_open_below else int
        first = number(part["first"])
        last = number(part["last"] or part["first"])
        if first > last and not int(part["first"]):  # 00–04 is the start of a table that runs to 99.
            ranges.append(range(first, first + 1))
            first = 0
        stop = max(possible.stop, last + 1) if part["more"] or part["above"] else last + 1
        ranges.append(range(min(possible.start, first) if is_open_below else first, stop))
    return ranges


def dice_that_fit(cells: Iterable[str]) -> PlainRoll | None:
    """The dice that a table with these ranges and no dice named is written for, if the ranges show that."""
    parts = [part for cell in cells for part in _parts(cell)]
    if len(parts) < 2 or any(part["less"] or part["below"] for part in parts):
        return None
    numbers = [_printed(digits) for part in parts for digits in (part["first"], part["last"]) if digits]
    low = min(int(part["first"]) for part in parts) or 1
    high = max(numbers)
    if any(part["more"] or part["above"] for part in parts):
        high = next((low * sides for sides in _USUAL_SIDES if low * sides >= high), high)
    if (low, high) in ((11, 66), (111, 666)):
        return dice_of(f"d{high}")
    if low == 1 and 2 <= high <= MAX_SIDES:
        return PlainRoll(((1, high),))
    return dice_of(f"{low}d{high // low}") if low <= 4 and high / low in _USUAL_SIDES else None


def problems(dice: PlainRoll, lines: Sequence[list[range]]) -> list[str]:
    """Sentences about the totals that have no line or several, and the lines that no total reaches."""
    span = dice.span
    possible = [total for total in span if not dice.skips(total)]
    reached = [
        {
            total
            for each in line
            for total in range(max(each.start, span.start), min(each.stop, span.stop))
            if not dice.skips(total)
        }
        for line in lines
    ]
    counts = Counter(total for line in reached for total in line)
    # Lines that go on from the last total, or lead up to the first, are for a roll with a bonus.
    joined = {each.start for line in lines for each in line} & {each.stop for line in lines for each in line}
    strays = [
        n
        for n, line in enumerate(lines, 1)
        if not reached[n - 1] and not any({each.start, each.stop} & joined for each in line)
    ]
    found = (
        ("No line for {}.", [total for total in possible if not counts[total]]),
        ("More than one line for {}; the first is used.", [total for total in possible if counts[total] > 1]),
        (f"A {label(dice)} never lands on line {{}}.", strays),
    )
    return [sentence.format(_spans(numbers)) for sentence, numbers in found if numbers]


def _spans(numbers: Iterable[int]) -> str:
    """Ascending numbers as a list in words, with runs as ranges and "more" if it is long."""
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda n: n[1] - n[0])]
    names = [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return listed(names if len(names) <= _MOST_NAMED else [*names[:_MOST_NAMED], "more"])
