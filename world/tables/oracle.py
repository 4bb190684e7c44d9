"""A yes-or-no oracle for solo play: a 2dX roll whose four outcomes are four answers."""

from campaigns.log.pen import Pen
from campaigns.models import Role
from common import text
from rolls.kinds import Rolled
from rolls.services.rolling import TASK, count_toward_limit
from rules.twodx import Ability, AbilityRoll
from world.tables.rolling import thrown
from world.tables.services import audience_for

ANSWERS = {"critical": "Yes, and…", "success": "Yes", "failure": "No", "fumble": "No, and…"}
LIKELIHOODS = {
    "Very likely": AbilityRoll(Ability(12, 12), 1),
    "Likely": AbilityRoll(Ability(10, 12), 2),
    "Even": AbilityRoll(Ability(8, 8), 2),
    "Unlikely": AbilityRoll(Ability(8, 8), 3),
    "Very unlikely": AbilityRoll(Ability(6, 10), 4),
}


def ask_oracle(pen: Pen, *, question: str, likelihood: str, seen_by: str) -> None:
    """Roll the oracle's answer to a question at the given likelihood, and log it."""
    pen.require(Role.PLAYER)
    question = text.clean(question, field="question", limit=TASK)
    roll = LIKELIHOODS[text.one_of(likelihood, list(LIKELIHOODS), field="likelihood")]
    audience = audience_for(pen.seat, seen_by)
    count_toward_limit(pen.seat)
    result = thrown(roll)
    pen.append(
        Rolled(**result), words={"task": question, "result": ANSWERS[result["outcome"]]}, audience=audience
    )
