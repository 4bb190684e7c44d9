"""Plain dice, added up, for random tables. They belong to neither rule set."""

from dataclasses import dataclass
from fractions import Fraction

from rules.errors import RulesError

MAX_DICE = 100
MAX_SIDES = 1000
MAX_BONUS = 1_000_000


@dataclass(frozen=True, slots=True)
class PlainRoll:
    groups: tuple[tuple[int, int], ...]  # (how many, sides)
    bonus: int = 0

    def __post_init__(self) -> None:
        counts = [count for count, _ in self.groups]
        if not counts or min(counts) < 1 or sum(counts) > MAX_DICE:
            raise RulesError(f"Roll from 1 to {MAX_DICE} plain dice, such as sum 3d6.")
        if not all(2 <= sides <= MAX_SIDES for _, sides in self.groups):
            raise RulesError(f"A plain die has from 2 to {MAX_SIDES:,} sides.")
        if abs(self.bonus) > MAX_BONUS:
            raise RulesError(f"Add or take away at most {MAX_BONUS:,}.")

    def __str__(self) -> str:
        dice = "+".join(f"{count}d{sides}" for count, sides in self.groups)
        return f"sum {dice}" + (f"{self.bonus:+}" if self.bonus else "")

    @property
    def dice(self) -> tuple[int, ...]:
        return tuple(sides for count, sides in self.groups for _ in range(count))

    def odds(self) -> dict[str, Fraction]:
        return {}
