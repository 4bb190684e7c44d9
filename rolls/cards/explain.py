"""A result in words, so that a new player learns the rules by playing."""

import re
from typing import NamedTuple, Self

from campaigns.models import Campaign
from characters.rated import changed_by
from common.text import counted, listed
from rolls.kinds import ORDER_TASK, Coins, Contest, Result, Throw
from rules.d2 import AttributeTest, Target
from rules.errors import RulesError
from rules.notation import Rating, parse_rating
from rules.plain import PlainRoll
from rules.scores import HUMAN, Score
from rules.twodx import CRITICAL_FACE, AbilityRoll, read_face

_BEFORE_SCALE = re.compile(r"(?<=[0-9]) (?=[A-Z]\b)")
OUTCOME_NAMES = {
    "critical": "Critical success",
    "success": "Success",
    "failure": "Failure",
    "fumble": "Fumble",
    "win": "Win",
    "tie": "Tie",
    "lose": "Loss",
}


class Die(NamedTuple):
    sides: int
    face: int
    counts_as: str  # Critical, success, fumble, nothing, or plain.


class Explained(NamedTuple):
    """A result ready to show: a headline, the reason for it, and the dice or coins."""

    headline: str
    why: str
    dice: tuple[Die, ...] = ()
    coins: tuple[list[int], ...] = ()  # One list a side.
    # The target, if it is on another scale than the total. Without it, “Failure with 59 A” is a puzzle.
    far_target: str = ""

    @property
    def faces(self) -> str:
        """The dice's faces as a list in words."""
        return listed([str(die.face) for die in self.dice])

    @property
    def spoken_dice(self) -> str:
        """The dice in words, as in "d8 shows 3, d10 shows 7"."""
        return ", ".join(f"d{die.sides} shows {die.face}" for die in self.dice)

    def giving(self, result: str, roll: str) -> "Explained":
        """Return a copy headed by a random table's result, which matters more than the dice."""
        return self._replace(headline=result, why=f"{self.headline} on {roll.removeprefix('sum ')}.")


def unbroken(words: str) -> str:
    """Keep each number on one line with its scale letter."""
    return _BEFORE_SCALE.sub("\N{NO-BREAK SPACE}", words)


class Wording(NamedTuple):
    """All that an explanation takes from a campaign."""

    critical_text: str = ""
    fumble_text: str = ""

    @classmethod
    def of(cls, campaign: Campaign) -> Self:
        return cls(campaign.critical_text, campaign.fumble_text)

    def for_task(self, task: str) -> "Wording":
        """The wording for a roll with this task. One for order is no action, and is never tried again."""
        return Wording("Goes among the first.", "Goes among the last.") if task == ORDER_TASK else self


def consequence(outcome: str, wording: Wording) -> str:
    """What follows from a critical or a fumble. Nothing follows from any other outcome."""
    return {
        "critical": wording.critical_text or "Takes no action, or half the time.",
        "fumble": wording.fumble_text or "Change something before trying again.",
    }.get(outcome, "")


def explain(facts: Result, wording: Wording | None = None) -> Explained:
    """Put a result into words, with any effects that changed the roll."""
    roll = facts.parsed
    if isinstance(roll, PlainRoll):
        dice = tuple(Die(sides, face, "plain") for sides, face in zip(roll.dice, facts.faces, strict=True))
        read = f"{roll}, a digit from each d6" if roll.digits else str(roll).removeprefix("sum ")
        return Explained(f"Total {facts.number}", f"Plain dice: {read}.", dice)
    if isinstance(roll, AbilityRoll):
        explained = _ability(roll, facts.faces, facts.outcome or "", wording or Wording())
    else:
        explained = _attribute(roll, facts)
    rolled_by_item = [f"{facts.rating}."] if isinstance(facts, Throw) and facts.item else []
    return explained._replace(why=" ".join([*rolled_by_item, explained.why, *adjustments(facts)]))


def adjustments(facts: Result) -> list[str]:
    """A sentence for each effect that changed a roll, and one for any other difference from the sheet."""
    roll = facts.parsed
    if isinstance(roll, PlainRoll) or not isinstance(facts, Throw):
        return []
    rating = roll.ability if isinstance(roll, AbilityRoll) else roll.score
    changes = [f"{effect}." for effect in facts.effects]
    if facts.sheet and not _effects_explain(rating, facts):
        changes.append(f"Rolled as {rating}; the sheet has {facts.sheet}.")
    return changes


def _effects_explain(rating: Rating, facts: Throw) -> bool:
    """Whether the roll's effects account for all the difference from the sheet's rating."""
    try:
        return bool(facts.effects) and changed_by(parse_rating(facts.sheet), facts.effects) == rating
    except RulesError:  # An archive can claim any sheet.
        return False


def _ability(roll: AbilityRoll, faces: list[int], outcome: str, wording: Wording) -> Explained:
    """Explain a 2dX roll: its outcome, the reason and how each die reads."""
    readings = [read_face(face, roll.difficulty) for face in faces]
    why = (
        consequence(outcome, wording)
        or {
            "success": "A 5 or more, and no fumble.",
            "failure": "The fumble cancels the success."
            if "fumble" in readings
            else "Neither die reached 5.",
        }[outcome]
    )
    dice = tuple(
        Die(sides, face, "critical" if outcome == "critical" and face >= CRITICAL_FACE else reading)
        for sides, face, reading in zip(roll.ability.dice, faces, readings, strict=True)
    )
    return Explained(OUTCOME_NAMES[outcome], f"Difficulty {roll.difficulty}. {why}", dice)


def _sum(score: Score, flipped: Score, side: Result | Coins) -> str:
    """Write how one side's total was reached, as in "3 + 2 heads", with any conversion."""
    dropped = ", dropping the rest" if score.loses_on(flipped.scale) else ""
    converted = f"{score} flipped as {flipped}{dropped}: " if flipped != score else ""
    return f"{converted}{flipped.added} + {counted(sum(side.faces), 'head')}"


def _attribute(test: AttributeTest, facts: Result) -> Explained:
    """Explain a d2 test or contest: its outcome and how the totals came about."""
    sides: list[Result | Coins] = [facts, facts.opponent] if facts.opponent else [facts]
    outcome = facts.outcome or ""
    flipped = test.flipped
    against = test.against
    scales = {score.scale for score in flipped} | ({against.scale} if isinstance(against, Target) else set())

    def on(number: int, scale: str) -> str:
        """Write a number with its scale letter, unless the whole test is on human scale."""
        return str(number) if scales == {HUMAN} else f"{number} {scale}"

    numbers = [side.total or 0 for side in sides]
    totals = [on(number, score.scale) for number, score in zip(numbers, flipped, strict=True)]
    why = ", against ".join(map(_sum, test.scores, flipped, sides)) + "."
    if against is None:
        headline = f"Total {totals[0]}"
    elif isinstance(against, Target):
        headline = f"{OUTCOME_NAMES[outcome]} with {totals[0]}"
        verb = "Meets" if outcome == "success" else "Falls short of"
        why += f" {verb} the target of {on(against.number, against.scale)}."
    else:
        verb = {"win": "Wins", "tie": "Ties", "lose": "Loses"}[outcome]
        headline = f"{verb}, {totals[0]} to {totals[1]}"
        margin = abs(test.margin(numbers[0], numbers[1]))
        why += (
            f" The higher total wins, here by {on(margin, min(scales))}." if margin else " Equal totals tie."
        )
        if isinstance(facts, Contest) and margin:
            winner, loser = (0, 1) if outcome == "win" else (1, 0)
            headline = f"{facts.sides[winner].character_name} wins, {totals[winner]} to {totals[loser]}"
    if len(scales) > 1:
        why += " Each scale letter counts tenfold."
    far_target = on(against.number, against.scale) if isinstance(against, Target) and len(scales) > 1 else ""
    return Explained(headline, why, coins=tuple(side.faces for side in sides), far_target=far_target)
