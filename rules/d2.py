"""d2 tests: a score flipped alone, at a target or against another score."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate

from rules.errors import RulesError
from rules.scores import HUMAN, Score, letters_above

MAX_TARGET = 1_000_000_000


@dataclass(frozen=True, slots=True)
class Target:
    number: int
    scale: str = HUMAN

    def __post_init__(self) -> None:
        """Refuse a target that is out of range."""
        if not 0 <= self.number <= MAX_TARGET:
            raise RulesError(f"A target runs from 0 to {MAX_TARGET:,}. Use a higher scale for more.")

    def __str__(self) -> str:
        return f"{self.number} {self.scale}"


@dataclass(frozen=True, slots=True)
class AttributeTest:
    """A flip of a score's coins: alone, at a target or against another score, perhaps `on` a chosen scale."""

    score: Score
    against: Score | Target | None = None
    on: str | None = None

    def __post_init__(self) -> None:
        """Refuse a score that cannot be played."""
        for score in self.flipped:
            score.playable()

    def __str__(self) -> str:
        sign = ">=" if isinstance(self.against, Target) else "vs"
        against = f" {sign} {self.against}" if self.against else ""
        return f"{self.score}{against}" + (f" on {self.on}" if self.on else "")

    @property
    def scores(self) -> tuple[Score, ...]:
        """The roller's score, then the opponent's if there is one, before any change of scale."""
        return (self.score, self.against) if isinstance(self.against, Score) else (self.score,)

    @property
    def flipped(self) -> tuple[Score, ...]:
        """Each side's score after any conversion."""
        if self.on:
            return tuple(score.on(self.on) for score in self.scores)
        lowest = min(self.score.scale, (self.against or self.score).scale)
        return tuple(score.toward(lowest) for score in self.scores)

    @property
    def worths(self) -> tuple[int, int]:
        """What a point on each side counts for on the lower of the two sides' scales."""
        flipped = self.flipped
        other = self.against if isinstance(self.against, Target) else flipped[-1]
        gap = letters_above(flipped[0].scale, other.scale)
        return 10 ** max(gap, 0), 10 ** max(-gap, 0)

    def margin(self, total: int, opposing: int) -> int:
        """Return how far `total` is above `opposing`, on the lower of the two sides' scales."""
        mine, theirs = self.worths
        return total * mine - opposing * theirs

    def outcome(self, *totals: int) -> str | None:
        """Success or failure against a target; win, tie or lose against a score; None if unopposed."""
        if self.against is None:
            return None
        if isinstance(self.against, Target):
            return "success" if self.margin(totals[0], self.against.number) >= 0 else "failure"
        margin = self.margin(*totals)
        return "win" if margin > 0 else "lose" if margin < 0 else "tie"

    def odds(self) -> dict[str, Fraction]:
        """The chance of each outcome. An unopposed test has none."""
        if self.against is None:
            return {}
        if isinstance(self.against, Target):
            win, tie, lose = _compare(self.flipped[0], 0, self.against.number, *self.worths)
            return {"success": win + tie, "failure": lose}
        mine, theirs = self.flipped
        win, tie, lose = _compare(mine, theirs.coins, theirs.added, *self.worths)
        return {"win": win, "tie": tie, "lose": lose}


def ways(coins: int) -> list[int]:
    """How many of the 2^coins flips show each number of heads."""
    row = [1]
    for heads in range(coins):
        row.append(row[-1] * (coins - heads) // (heads + 1))
    return row


@lru_cache(maxsize=2048)  # A score in the hundreds takes a millisecond, and a page asks many times.
def _compare(
    score: Score, coins: int, added: int, worth: int, their_worth: int
) -> tuple[Fraction, Fraction, Fraction]:
    """The chances that a score ends above, level with and below `added` plus the heads of `coins`."""
    theirs = ways(coins)
    fewer = [0, *accumulate(theirs)]
    win = tie = 0
    for heads, count in enumerate(ways(score.coins)):
        whole, rest = divmod((score.added + heads) * worth, their_worth)
        level = whole - added
        win += count * fewer[min(max(level + (rest > 0), 0), coins + 1)]
        if rest == 0 and 0 <= level <= coins:
            tie += count * theirs[level]
    every = 2 ** (score.coins + coins)
    return Fraction(win, every), Fraction(tie, every), Fraction(every - win - tie, every)
