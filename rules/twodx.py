"""2dX: an ability is two dice, and each die succeeds, fumbles or counts for nothing."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product

from rules.errors import RulesError

SIDES = (6, 8, 10, 12)
EASIEST = 1
HARDEST = 4
DIFFICULTIES = tuple(range(EASIEST, HARDEST + 1))
OUTCOMES = ("critical", "success", "failure", "fumble")
SUCCESS_FACE = 5
CRITICAL_FACE = 8


@dataclass(frozen=True, slots=True)
class Ability:
    small: int
    large: int

    @classmethod
    def of(cls, one: int, other: int) -> "Ability":
        """Make an ability from two die sizes in either order, refusing any that 2dX does not use."""
        for sides in (one, other):
            if sides not in SIDES:
                raise RulesError(f"An ability’s dice are d6, d8, d10 or d12, not d{sides}.")
        return cls(min(one, other), max(one, other))

    def __str__(self) -> str:
        return f"d{self.small}+d{self.large}"

    @property
    def dice(self) -> tuple[int, int]:
        """The sides of the two dice, the smaller first."""
        return self.small, self.large

    @property
    def steps(self) -> int:
        """The number of die steps above 2d6."""
        return SIDES.index(self.small) + SIDES.index(self.large)

    def step(self, die: int, by: int) -> "Ability":
        """Step the smaller (0) or larger (1) die up or down."""
        place = SIDES.index(self.dice[die]) + by
        if not 0 <= place < len(SIDES):
            raise RulesError("A die cannot go above d12." if by > 0 else "A die cannot go below d6.")
        return Ability.of(SIDES[place], self.dice[1 - die])


UNTRAINED = Ability(8, 8)
ABILITIES = tuple(Ability(*pair) for pair in combinations_with_replacement(SIDES, 2))


def read_face(face: int, difficulty: int) -> str:
    """What one die counts as: "success", "fumble" or "nothing"."""
    if face >= SUCCESS_FACE:
        return "success"
    return "fumble" if face <= difficulty else "nothing"


def outcome_of(faces: Sequence[int], difficulty: int) -> str:
    """Judge a 2dX roll's faces as a critical, success, failure or fumble."""
    readings = [read_face(face, difficulty) for face in faces]
    lead = readings.count("success") - readings.count("fumble")
    if lead > 0:
        return "critical" if max(faces) >= CRITICAL_FACE else "success"
    return "fumble" if lead < 0 else "failure"


@dataclass(frozen=True, slots=True)
class AbilityRoll:
    ability: Ability
    difficulty: int

    def __post_init__(self) -> None:
        """Refuse a difficulty that the rules lack."""
        if self.difficulty not in DIFFICULTIES:
            raise RulesError(f"Difficulty runs from {EASIEST} to {HARDEST}, so {self.difficulty} is not one.")

    def __str__(self) -> str:
        return f"{self.ability} vs {self.difficulty}"

    def odds(self) -> dict[str, Fraction]:
        """The chance of each outcome."""
        return dict(_odds(self))


@cache  # There are few of these rolls, and the table of odds asks for them all.
def _odds(roll: AbilityRoll) -> dict[str, Fraction]:
    """Work out each outcome's chance by judging every pair of faces."""
    every = product(*(range(1, sides + 1) for sides in roll.ability.dice))
    ways = Counter(outcome_of(faces, roll.difficulty) for faces in every)
    return {outcome: Fraction(ways[outcome], ways.total()) for outcome in OUTCOMES}
