"""What a roll adds to the totals. All of it is whole numbers, so a roll can be taken out again exactly."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from math import ceil
from operator import add, sub
from typing import NamedTuple, TypeVar

import orjson

from rolls.kinds import Contest, Result, Side
from rules.d2 import AttributeTest
from rules.notation import parse_roll
from rules.odds import GOOD_OUTCOMES, chance
from rules.twodx import OUTCOMES, AbilityRoll

K = TypeVar("K")
Vector = Sequence[int]
# A section of `Counts` and a key in it, and what to add there.
Part = tuple[tuple[str, str], Vector]

UNIT = 2**24  # A chance of 1.
MAX_PERIODS = 160
EVERYONE = ""
COINS = "coins"
# The columns that each die is counted in. A d100 goes by tens.
DICE = {4: 4, 6: 6, 8: 8, 10: 10, 12: 12, 20: 20, 100: 10}
FAMILIES = {"ability": OUTCOMES, "target": ("success", "failure"), "opposed": ("win", "tie", "lose")}
_OTHER_SIDE = {"win": "lose", "tie": "tie", "lose": "win"}


class Share(NamedTuple):
    """One roll's part in the totals of one character, or of everyone."""

    seq: int
    parts: list[Part]
    success: Vector | None = None


def _summed(vectors: list[Vector]) -> Vector:
    """Add vectors together, element by element."""
    return vectors[0] if len(vectors) == 1 else list(map(sum, zip(*vectors, strict=True)))


def _add_to(into: dict[K, Vector], key: K, vector: Vector, sign: int = 1) -> None:
    """Add a vector to the total under `key`, or with -1 subtract it. A total of zeros is dropped."""
    total = list(map(add if sign > 0 else sub, into.get(key) or [0] * len(vector), vector))
    if any(total):
        into[key] = total
    else:
        into.pop(key, None)


@dataclass
class Counts:
    """The totals of some rolls.

    A *trial* is four numbers: tries, hits, and the hits' mean and variance in UNITs.

    | Section    | Key                              | Holds                            |
    | rolls      | empty                            | how many                         |
    | faces      | a die's sides, or COINS          | a count for each face            |
    | outcomes   | one of FAMILIES                  | a trial for each of its outcomes |
    | ratings    | difficulty (0 for d2), then name | the trial of succeeding          |
    | characters | a character's key                | the trial of succeeding          |

    `periods` has the trial of succeeding by `seq >> shift`, and grows coarser instead of longer.
    """

    sections: dict[str, dict[str, Vector]] = field(default_factory=dict)
    periods: dict[int, Vector] = field(default_factory=dict)
    shift: int = 0

    def __getitem__(self, section: str) -> dict[str, Vector]:
        """A section's vectors by key. A missing section is added, empty."""
        return self.sections.setdefault(section, {})

    @property
    def rolls(self) -> int:
        """How many rolls were counted."""
        return sum(self["rolls"].get("", ()))

    @classmethod
    def loads(cls, text: str) -> "Counts":
        """Read counts from the JSON that `dumps` wrote."""
        sections, periods, shift = orjson.loads(text)
        return cls(sections, dict(periods), shift)

    def dumps(self) -> str:
        """Coarsen the periods, and return the counts as JSON."""
        self.coarsen()
        return orjson.dumps([self.sections, list(self.periods.items()), self.shift]).decode()

    def count(self, shares: Iterable[Share], sign: int = 1) -> None:
        """Add rolls' shares to the totals, or with a sign of -1 take them out.

        It takes many at once, because adding up a column is far quicker than adding each row to a total.
        """
        parts: dict[tuple[str, str], list[Vector]] = defaultdict(list)
        periods: dict[int, list[Vector]] = defaultdict(list)
        for share in shares:
            for place, vector in share.parts:
                parts[place].append(vector)
            if share.success:
                periods[share.seq >> self.shift].append(share.success)
        for (section, key), vectors in parts.items():
            _add_to(self[section], key, _summed(vectors), sign)
        for period, vectors in periods.items():
            _add_to(self.periods, period, _summed(vectors), sign)

    def merge(self, other: "Counts") -> None:
        """Add another's counts to these, in place."""
        for name, section in other.sections.items():
            mine = self[name]
            for key, vector in section.items():
                mine[key] = list(map(add, mine[key], vector)) if key in mine else vector
        self.coarsen(other.shift)
        for period, vector in other.periods.items():
            _add_to(self.periods, period >> (self.shift - other.shift), vector)

    def coarsen(self, shift: int = 0) -> None:
        """Merge neighbouring periods, to at least this shift and on until there are few enough."""
        by = max(shift - self.shift, 0)
        while len({key >> by for key in self.periods}) > MAX_PERIODS:
            by += 1
        if by:
            fine, self.periods, self.shift = self.periods, {}, self.shift + by
            for key, vector in fine.items():
                _add_to(self.periods, key >> by, vector)


def _trial(hit: bool, odds: Fraction) -> Vector:
    """The vector for one try at these odds: tries, hits, expected hits and variance."""
    # The variance is rounded up, so that no uncertain roll is taken for a certain one.
    return 1, int(hit), round(odds * UNIT), ceil(odds * (1 - odds) * UNIT)


@lru_cache(maxsize=4096)  # A first count asks for every roll in the log, and few of them differ.
def _judged(notation: str, outcome: str, other_side: bool) -> tuple[str, int, Vector, Vector]:
    """A roll's family, its difficulty, the trials of its outcomes, and the trial of succeeding."""
    roll = parse_roll(notation)
    odds = roll.odds()
    if other_side:
        odds = {_OTHER_SIDE[name]: share for name, share in odds.items()}
        outcome = _OTHER_SIDE[outcome]
    family = next(name for name, outcomes in FAMILIES.items() if set(outcomes) == set(odds))
    trials = [number for name in FAMILIES[family] for number in _trial(name == outcome, odds[name])]
    difficulty = roll.difficulty if isinstance(roll, AbilityRoll) else 0
    return family, difficulty, trials, _trial(outcome in GOOD_OUTCOMES, chance(odds))


def success_of(notation: str, outcome: str) -> Vector:
    """The trial of succeeding, for one roll that had this outcome."""
    return _judged(notation, outcome, False)[3]


def _faces(result: Result) -> Iterator[Part]:
    """Yield the counts of the faces that a roll's coins or dice showed."""
    roll = parse_roll(result.roll)
    faces = result.all_faces
    if isinstance(roll, AttributeTest):
        yield ("faces", COINS), (faces.count(0), faces.count(1))
        return
    for sides, face in zip(
        roll.ability.dice if isinstance(roll, AbilityRoll) else roll.dice, faces, strict=True
    ):
        if columns := DICE.get(sides):
            shown = [0] * columns
            shown[(face - 1) * columns // sides] = 1
            yield ("faces", str(sides)), shown


def _share(result: Result, seq: int, rating: str, other_side: bool) -> Share:
    """What one result adds to the counts: the roll, its faces, and any outcome against its odds."""
    # A contest repeats the coins of its sides' own entries, which have no outcome.
    parts: list[Part] = [] if result.kind == Contest.kind else [(("rolls", ""), (1,)), *_faces(result)]
    if not result.outcome:
        return Share(seq, parts)
    family, difficulty, trials, success = _judged(result.roll, result.outcome, other_side)
    parts += [(("outcomes", family), trials), (("ratings", f"{difficulty}{rating}"), success)]
    return Share(seq, parts, success)


def shares(result: Result, seq: int) -> list[tuple[str, Share]]:
    """Return what a roll adds to each character's totals.

    EVERYONE counts a contest once, from its first side.
    """
    sides: Sequence[Result | Side] = result.sides if isinstance(result, Contest) else [result]
    each = [(side.character, _share(result, seq, side.rating or "", n > 0)) for n, side in enumerate(sides)]
    named = [(character, share) for character, share in each if character]
    by_character = [(("characters", key), share.success) for key, share in named if share.success]
    first = each[0][1]
    return [(EVERYONE, Share(seq, [*first.parts, *by_character], first.success)), *named]
