"""From totals to findings, and the findings in plain words."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from common.text import counted, listed, name_key
from history.luck.chance import ENOUGH_PER_FACE, ENOUGH_VARIANCE, Trial, die_rarity
from history.luck.counts import COINS, DICE, FAMILIES, Counts, Vector
from rules.twodx import DIFFICULTIES

# The most often that fair dice may be called odd, over all of a page's checks together.
FALSE_ALARMS = 0.01
FAMILY_NAMES = {"ability": "2dX rolls", "target": "d2 tests at a target", "opposed": "Opposed d2 tests"}


class Die(NamedTuple):
    sides: int
    faces: list[Trial]
    state: str  # "odd", "fair" or "few".

    @property
    def rows(self) -> list[tuple[str, Trial]]:
        """Each face, or range of faces, as a label with its trial."""
        step = self.sides // len(self.faces)
        return [
            (f"{n * step + 1}–{(n + 1) * step}" if step > 1 else str(n + 1), face)
            for n, face in enumerate(self.faces)
        ]

    @property
    def strangest(self) -> tuple[str, Trial]:
        """The row that is furthest from its expected count."""
        return max(self.rows, key=lambda row: abs(row[1].ahead))

    @property
    def needed(self) -> int:
        """How many throws it takes to judge this die."""
        return ENOUGH_PER_FACE * len(self.faces)


class Rating(NamedTuple):
    name: str
    by_difficulty: dict[int, list[Vector]]  # 0 for d2.

    @property
    def success(self) -> Trial:
        """The rating's successes at all difficulties together."""
        return Trial.of(*(vector for vectors in self.by_difficulty.values() for vector in vectors))

    def successes_at(self, difficulty: int) -> str:
        """The successes at this difficulty, as "3 of 5", or a dash with no tries."""
        trial = Trial.of(*self.by_difficulty.get(difficulty, ()))
        return f"{trial.hits:,} of {trial.tries:,}" if trial.tries else "–"


@dataclass(frozen=True)
class Report:
    """What the luck page says about some rolls."""

    rolls: int
    success: Trial
    success_is_odd: bool
    families: dict[str, dict[str, Trial]]
    dice: list[Die]
    heads: Trial
    tails: Trial
    coins_state: str
    ratings: list[Rating]
    difficulties: dict[int, Trial]

    @property
    def suspects(self) -> list[str]:
        """The names of the dice or coins whose faces are too uneven."""
        odd = [f"the d{die.sides}" for die in self.dice if die.state == "odd"]
        return [*odd, "the coins"] if self.coins_state == "odd" else odd

    @property
    def is_odd(self) -> bool:
        """Whether the successes, or any dice or coins, are beyond what chance explains."""
        return self.success_is_odd or bool(self.suspects)

    @property
    def headline(self) -> str:
        """The report's verdict, in a few words."""
        word = "luckier" if self.success.ahead > 0 else "unluckier"
        if self.suspects:
            return f"Something is odd about {listed(self.suspects)}"
        if self.success_is_odd:
            return f"Far {word} than chance explains"
        if not self.success.enough:
            return "Too few rolls to tell" if self.success.tries or not self.checked else "The dice look fair"
        return "Ordinary luck" if self.success.side == "within" else f"{word.capitalize()} than usual"

    @property
    def checked(self) -> bool:
        """Whether any die, or the coins, has been thrown enough to be called fair."""
        return "fair" in (self.coins_state, *(die.state for die in self.dice))

    @property
    def on_luck(self) -> str:
        """The sentences that compare the successes with the odds."""
        success = self.success
        if not success.tries:
            return "No roll here had a difficulty, a target or a rival, so there is no luck to measure."
        judged = "" if success.tries == self.rolls else " with an outcome"
        happened = (
            f"{success.hits:,} of {counted(success.tries, 'roll')}{judged} succeeded, "
            f"where the odds predicted {success.expected:,.1f}."
        )
        if self.success_is_odd:
            return f"{happened} Fair dice stray that far less than once in 100 times."
        if not success.enough:
            rolls = 4 * ENOUGH_VARIANCE
            return f"{happened} Luck takes about {rolls} rolls to show at even odds, and more at long ones."
        usual = f"{success.low:,} to {success.high:,}"
        if success.side == "within":
            return f"{happened} Anything from {usual} is ordinary."
        return f"{happened} The usual range is {usual}, though fair dice leave it up to one time in 20."

    @property
    def on_fairness(self) -> str:
        """The sentence that says whether the dice and coins look fair."""
        if self.suspects:
            return "Fair dice and coins give faces this uneven less than once in 100 times."
        if not self.checked:
            return "There are too few throws to say whether the dice and coins are fair."
        waiting = [f"the d{die.sides}" for die in self.dice if die.state == "few"]
        if self.heads.tries and self.coins_state == "few":
            waiting.append("the coins")
        return "The faces show no sign of loading" + (
            f"; it is too early to say for {listed(waiting)}." if waiting else "."
        )


def report(counts: Counts) -> Report:
    """Judge the counts against chance: successes, outcomes, dice, coins and ratings."""
    success = Trial.of(*counts.periods.values())
    tails, heads = Trial.faces(counts["faces"].get(COINS, (0, 0)))
    thrown = {sides: counts["faces"][str(sides)] for sides in DICE if str(sides) in counts["faces"]}
    checks = len(thrown) + bool(heads.tries) + bool(success.tries)

    def state(rarity: float, enough: bool) -> str:
        """Judge one check as "odd", "fair" or "few", allowing for how many checks are made."""
        return "odd" if rarity * max(checks, 1) < FALSE_ALARMS else "fair" if enough else "few"

    dice = [
        Die(sides, Trial.faces(faces), state(die_rarity(faces), sum(faces) >= ENOUGH_PER_FACE * len(faces)))
        for sides, faces in thrown.items()
    ]
    return Report(
        rolls=counts.rolls,
        success=success,
        success_is_odd=state(success.rarity(), success.enough) == "odd",
        families={
            family: _outcomes(outcomes, counts["outcomes"][family])
            for family, outcomes in FAMILIES.items()
            if family in counts["outcomes"]
        },
        dice=dice,
        heads=heads,
        tails=tails,
        coins_state=state(heads.rarity(), heads.enough),
        ratings=_ratings(counts["ratings"]),
        difficulties=_difficulties(counts["ratings"]),
    )


def _outcomes(names: Sequence[str], trials: Vector) -> dict[str, Trial]:
    """Split a family's vector into a trial for each outcome, by name."""
    return {name: Trial.of(trials[4 * n : 4 * n + 4]) for n, name in enumerate(names)}


def _difficulties(ratings: Mapping[str, Vector]) -> dict[int, Trial]:
    """A trial of successes for each difficulty rolled at, across all ratings."""
    found = defaultdict(list)
    for key, vector in ratings.items():
        found[key[0]].append(vector)
    return {level: Trial.of(*found[str(level)]) for level in DIFFICULTIES if str(level) in found}


def _ratings(ratings: Mapping[str, Vector]) -> list[Rating]:
    """Group the totals by rating, the most rolled first.

    Spellings that a sheet would take for one name count together.
    """
    keys = {name: name_key(name) for name in sorted({key[1:] for key in ratings}, reverse=True)}
    spelled = {key: name for name, key in keys.items()}
    found: dict[str, dict[int, list[Vector]]] = defaultdict(dict)
    tries: dict[str, int] = defaultdict(int)
    for key, vector in ratings.items():
        name = spelled[keys[key[1:]]]
        found[name].setdefault(int(key[0]), []).append(vector)
        tries[name] += vector[0]
    return [Rating(name, found[name]) for name in sorted(found, key=lambda name: (-tries[name], name))]
