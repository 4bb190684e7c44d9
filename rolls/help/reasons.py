"""One roll, step by step: what was thrown, against what, what counted and why it came out so."""

from collections.abc import Iterator
from typing import NamedTuple

from common.text import counted
from rolls.cards.explain import Wording, adjustments, consequence
from rolls.kinds import Coins, Contest, Result, Throw
from rules.d2 import AttributeTest, Target
from rules.plain import PlainRoll
from rules.scores import HUMAN, Score
from rules.twodx import CRITICAL_FACE, SUCCESS_FACE, AbilityRoll, read_face

_COUNTS_AS = {"success": "a success", "fumble": "a fumble", "nothing": "which counts for nothing"}


class Step(NamedTuple):
    label: str
    sentences: list[str]


def steps_of(facts: Result, wording: Wording) -> list[Step]:
    """Explain a result from its own facts, so that it tells nobody more than its entry does."""
    roll = facts.parsed
    if isinstance(roll, AbilityRoll):
        thrown, *rest = _ability(roll, facts, wording)
    else:
        thrown, *rest = _plain(roll, facts) if isinstance(roll, PlainRoll) else _attribute(roll, facts)
    thrown.sentences.extend(adjustments(facts))
    if facts.by_hand:
        thrown.sentences.append("The faces were entered by hand.")
    if isinstance(facts, Throw) and facts.impact:
        rest.append(Step("What it does", [f"{facts.impact.in_full}."]))
    return [thrown, *rest]


def _plain(roll: PlainRoll, facts: Result) -> Iterator[Step]:
    yield Step("Thrown", [f"{str(roll).removeprefix('sum ')}, as plain dice."])
    if roll.digits:
        counting = f"Each die gives one digit, which makes {facts.number}."
    else:
        bonus = f" {'+' if roll.bonus > 0 else '−'} {abs(roll.bonus)}" if roll.bonus else ""
        counting = f"{' + '.join(map(str, facts.faces))}{bonus} makes {facts.number}."
    yield Step("What counted", [counting])
    yield Step("Outcome", ["Plain dice only give a number. They neither succeed nor fail."])


def _ability(roll: AbilityRoll, facts: Result, wording: Wording) -> Iterator[Step]:
    dice = roll.ability.dice
    readings = [read_face(face, roll.difficulty) for face in facts.faces]
    whose = f", for {facts.rating}" if facts.rating else ""
    yield Step("Thrown", [f"A d{dice[0]} and a d{dice[1]}{whose}."])
    fumbling = "1" if roll.difficulty == 1 else f"{roll.difficulty} or less"
    terms = f"A die succeeds on {SUCCESS_FACE} or more, and fumbles on {fumbling}."
    yield Step("Against", [f"Difficulty {roll.difficulty}.", terms])
    each_die = zip(dice, facts.faces, readings, strict=True)
    yield Step(
        "What counted", [f"The d{sides} shows {face}, {_COUNTS_AS[read]}." for sides, face, read in each_die]
    )
    cause = {
        "critical": f"More successes than fumbles, and a die shows {CRITICAL_FACE} or more: a critical.",
        "success": f"More successes than fumbles. A critical also needs a die of {CRITICAL_FACE} or more.",
        "failure": "A fumble cancels a success, so it fails."
        if "fumble" in readings
        else "No die succeeded, so it fails.",
        "fumble": "More fumbles than successes.",
    }[facts.outcome or ""]
    yield Step("Outcome", [cause, consequence(facts.outcome or "", wording)])


def _attribute(test: AttributeTest, facts: Result) -> Iterator[Step]:
    against = test.against
    sides: list[Result | Coins] = [facts, facts.opponent] if facts.opponent else [facts]
    if isinstance(facts, Contest):
        names = [side.character_name for side in facts.sides]
    else:
        names = [facts.character_name or "The roller", "The other side"]
    scales = {score.scale for score in (*test.scores, *test.flipped)}
    scales |= {against.scale} if isinstance(against, Target) else set()

    def written(score: object) -> str:
        """A score or a total, with its scale letter unless the whole test is on human scale."""
        return str(score).removesuffix(f" {HUMAN}") if scales == {HUMAN} else str(score)

    def flips(name: str, score: Score, flipped: Score) -> str:
        dropped = ", dropping the rest" if score.loses_on(flipped.scale) else ""
        converted = f", which is {flipped}{dropped}" if flipped != score else ""
        coins = counted(flipped.coins, "coin")
        return f"{name} has a score of {written(score)}{converted}: flip {coins} and add {flipped.added}."

    thrown = list(map(flips, names, test.scores, test.flipped))
    tenfold = ["Each scale letter is ten times the one before."] if len(scales) > 1 else []
    yield Step("Thrown", [thrown[0], *tenfold])
    if against is not None:
        yield Step("Against", thrown[1:] or [f"A target of {written(against)}."])
    yield Step(
        "What counted",
        [
            f"{name} got {counted(sum(side.faces), 'head')}, and adds {flipped.added}, "
            f"for {written(f'{side.total} {flipped.scale}')}."
            for name, side, flipped in zip(names, sides, test.flipped, strict=False)
        ],
    )
    outcome = {
        "success": "The total meets or beats the target, so it succeeds.",
        "failure": "The total is under the target, so it fails.",
        "win": f"{names[0]} has the higher total, and wins.",
        "lose": f"{names[1]} has the higher total, and wins.",
        "tie": "The totals are equal, so it is a tie.",
        None: "With no target and no other side, it only gives a total.",
    }[facts.outcome]
    yield Step("Outcome", [outcome])
