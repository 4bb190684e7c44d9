"""Plain dice, added up or read as digits, for random tables. They belong to neither rule set."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from rules.errors import RulesError

MAX_DICE = 100
MAX_SIDES = 1000
MAX_BONUS = 1_000_000
# The dice that a d66 and a d666 stand for.
DIGIT_DICE = {66: ((2, 6),), 666: ((3, 6),)}


@dataclass(frozen=True, slots=True)
class PlainRoll:
    groups: tuple[tuple[int, int], ...]  # (how many, sides)
    bonus: int = 0
    # Each face is one digit of the number, as in a d66.
    digits: bool = False

    def __post_init__(self) -> None:
        """Refuse too few or too many dice or sides."""
        counts = [count for count, _ in self.groups]
        if not counts or min(counts) < 1 or sum(counts) > MAX_DICE:
            raise RulesError(f"Roll from 1 to {MAX_DICE} plain dice, such as sum 3d6.")
        if not all(2 <= sides <= MAX_SIDES for _, sides in self.groups):
            raise RulesError(f"A plain die has from 2 to {MAX_SIDES:,} sides.")
        if abs(self.bonus) > MAX_BONUS:
            raise RulesError(f"Add or take away at most {MAX_BONUS:,}.")

    def __str__(self) -> str:
        bonus = f"{self.bonus:+}" if self.bonus else ""
        if self.digits:
            return f"d{'6' * len(self.dice)}{bonus}"
        return "sum " + "+".join(f"{count}d{sides}" for count, sides in self.groups) + bonus

    @property
    def dice(self) -> tuple[int, ...]:
        """The number of sides of each die rolled, in order."""
        return tuple(sides for count, sides in self.groups for _ in range(count))

    @property
    def summed(self) -> "PlainRoll":
        """The same dice, added up."""
        return replace(self, digits=False) if self.digits else self

    @property
    def span(self) -> range:
        """The range from its lowest number to its highest."""
        return range(self.number([1] * len(self.dice)), self.number(self.dice) + 1)

    def number(self, faces: Sequence[int]) -> int:
        """Return what these faces come to: their sum or their digits, plus the bonus."""
        return (int("".join(map(str, faces))) if self.digits else sum(faces)) + self.bonus

    def skips(self, number: int) -> bool:
        """Whether a number within its span never comes up, as 17 does not on a d66."""
        return self.digits and not set(str(number - self.bonus)) <= set("123456")

    def odds(self) -> dict[str, Fraction]:
        """No odds, because plain dice neither succeed nor fail."""
        return {}
