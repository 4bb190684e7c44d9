"""What each step of a rating would do to its odds, for the editor to show before it is taken."""

from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from rules.d2 import AttributeTest
from rules.errors import RulesError
from rules.notation import Rating
from rules.odds import chance, percent
from rules.scores import HUMAN, SCALES, Score
from rules.twodx import SIDES, Ability, AbilityRoll

# Which die, and which way. A score has only the first two.
STEPS = {"down": (0, -1), "up": (0, 1), "larger-down": (1, -1), "larger-up": (1, 1)}


def stepped(rating: Rating, name: str) -> Rating:
    die, by = STEPS[name]
    return rating.step(die, by) if isinstance(rating, Ability) else rating.step(by)


class Step(NamedTuple):
    label: str
    spoken: str
    name: str  # One of STEPS.
    chance: str = ""  # Empty when the step cannot be taken.


@lru_cache(maxsize=1024)
def standing(rating: Rating, difficulty: int, against: Rating | None = None) -> str:
    """An ability's chance to succeed, or a score's chance to beat `against`, by default itself."""
    if isinstance(rating, Ability):
        return percent(chance(AbilityRoll(rating, difficulty).odds()))
    return percent(chance(AttributeTest(rating, against if isinstance(against, Score) else rating).odds()))


@lru_cache(maxsize=1024)
def steps(rating: Rating, difficulty: int) -> tuple[Step, ...]:
    found = []
    for name, (die, by) in STEPS.items():
        verb = "Raise" if by > 0 else "Lower"
        if isinstance(rating, Ability):
            sides = rating.dice[die]
            label = f"d{sides}→{sides + 2 * by}" if sides + 2 * by in SIDES else f"d{sides}"
            step = Step(label, f"{verb} the {('smaller', 'larger')[die]} die", name)
        elif die == 0:
            step = Step(f"{'+' if by > 0 else '−'} pip", f"{verb} by a pip", name)
        else:
            break
        with suppress(RulesError):
            step = step._replace(chance=standing(stepped(rating, name), difficulty, rating))
        found.append(step)
    return tuple(found)


@lru_cache(maxsize=1024)
def other_scales(score: Score) -> tuple[str, ...]:
    """The score on its neighbouring scales and on the human one."""
    place = SCALES.index(score.scale)
    letters = sorted({*SCALES[max(place - 1, 0) : place + 2], HUMAN} - {score.scale})
    return tuple(
        f"{score.on(letter)}{' (the rest is dropped)' if score.loses_on(letter) else ''}"
        for letter in letters
    )
