"""A roll as it is written in the box or in a post: notation, or a rating from the speaker's sheet."""

import re
from typing import NamedTuple

from django.db.models import prefetch_related_objects

from campaigns.models import Seat
from characters.models import ABILITY, ATTRIBUTE, RATINGS, Character, Row
from characters.rated import as_rolled
from common import text
from common.errors import Refused
from rolls.services.rolling import TASK, read_typed, row_named
from rolls.terms import Terms
from rules.d2 import AttributeTest, Target
from rules.notation import FULL_WIDTH, MAX_LENGTH, Roll
from rules.twodx import AbilityRoll

_NOTATION = re.compile(r"[-+\d#]|d ?[\d%]|(sum|df)(?![a-z])|$", re.IGNORECASE)
OPPOSED = re.compile(r"(\bvs\.?|>=|≥) ?\d", re.IGNORECASE)


class Reading(NamedTuple):
    """A roll as it was parsed from typed text, with its task."""

    roll: Roll  # With the sheet's effects.
    task: str
    # The rating, if one was named. An ability that is not on the sheet has no key.
    row: Row | None = None
    terms: Terms = Terms()
    # Whether it says what the rating is rolled against.
    opposed: bool = False


def read_roll(seat: Seat, speaker: Character | None, typed: str) -> Reading:
    """Parse text as a roll, as after `/r`. The caller has checked that the seat plays the speaker."""
    with text.refusals_at("text"):
        typed = text.clean(typed, field="text", limit=MAX_LENGTH + TASK, label="A roll")
        if not _NOTATION.match(typed.translate(FULL_WIDTH)):
            return _from_sheet(seat, speaker, typed)
        try:
            return Reading(*read_typed(seat, typed))
        except Refused:
            if speaker and _ratings_at_start(speaker, typed)[0]:  # Such as "2nd Sight".
                return _from_sheet(seat, speaker, typed)
            raise


def _ratings_at_start(speaker: Character, words: str) -> tuple[list[Row], str]:
    """The ratings with the longest name that these words start with, and the words after it."""
    prefetch_related_objects([speaker], "rows")  # Once, however many rolls a post holds.
    speaker.effect_rows = list(speaker.rows.all())
    ratings = [row for row in speaker.effect_rows if row.kind in RATINGS]
    split = words.split()
    for length in range(len(split), 0, -1):
        name = text.name_key(" ".join(split[:length]))
        if found := [row for row in ratings if row.name_key == name]:
            return found, " ".join(split[length:])
    return [], ""


def _from_sheet(seat: Seat, speaker: Character | None, typed: str) -> Reading:
    """Parse a roll that names one of the speaker's ratings, such as "Stealth vs 3"."""
    if not speaker:
        raise Refused("To roll from a sheet, write as a character. Or roll notation, such as d8+d10 vs 3.")
    typed, _, comment = typed.partition("#")
    opposed = OPPOSED.search(typed.translate(FULL_WIDTH))
    name, against = (typed[: opposed.start()], typed[opposed.start() :]) if opposed else (typed, "")
    found, words = _ratings_at_start(speaker, name)
    if found:
        likelier = ATTRIBUTE if against.startswith((">", "≥")) else ABILITY
        row = next((each for each in found if each.kind == likelier), found[0])
    else:
        name = text.clean(name, field="text", label="The name of what is rolled", required=True)
        row = row_named(
            speaker, speaker.effect_rows, name, None if seat.campaign.has_abilities else ATTRIBUTE
        )
    # A number that was silently taken for the task would look as if it had counted.
    if re.search(r"(^| )vs\.?$|^\d|[-+] ?\d", words if found else name, re.IGNORECASE):
        raise Refused("Write what to roll and what it is up against, such as Stealth vs 3 or Might >= 5.")
    terms = Terms.at(seat.campaign, {})
    after = ""
    if against:
        roll, after = read_typed(seat, f"{row.value} {against}")
        terms = _terms_of(roll)
    task = text.clean(f"{words} {after} {comment}", field="text", limit=TASK, label="The task")
    return Reading(
        terms.roll_for(as_rolled(row, speaker.effect_rows).rating), task, row, terms, bool(against)
    )


def _terms_of(roll: Roll) -> Terms:
    """The terms written in an ability roll or an attribute test."""
    if isinstance(roll, AbilityRoll):
        return Terms(roll.difficulty)
    assert isinstance(roll, AttributeTest)
    mode = "target" if isinstance(roll.against, Target) else "against"
    return Terms(mode=mode, against=str(roll.against), on=roll.on or "")
