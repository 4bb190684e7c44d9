"""The box's `/table` and `/oracle`: what each would do, doing it, and what to suggest as it is typed."""

import re
from typing import NamedTuple

from campaigns.log.format import GMS, TABLE
from campaigns.log.pen import Pen
from campaigns.models import Seat
from characters.models import Character
from common.errors import Refused
from common.text import clean, fold
from rolls.audiences import EVERYONE, SELF_AND_GMS
from rolls.previews import preview
from rolls.services.rolling import TASK
from rules.notation import Roll
from story import drafts
from story.box.tables import table_named, tables_like
from world.tables.finding import Found
from world.tables.oracle import LIKELIHOODS, ask_oracle
from world.tables.ranges import label
from world.tables.services import roll_found

EVEN = "Even"
# "Even" needs its colon, since a question may start with that word.
_LIKELIHOOD = re.compile(r"(?:((?:very )?(?:un)?likely)\b[:,]?|(even)[:,])\s*", re.IGNORECASE)
_COMMANDS = {
    "/oracle": "Ask for a yes or a no",
    "/table": "Roll on a table",
    "/r": "Roll",
    "/w": "Whisper",
    "/ooc": "Out of character",
}


class Question(NamedTuple):
    """A question for the oracle, and how likely a yes is."""

    words: str
    likelihood: str

    @property
    def roll(self) -> Roll:
        return LIKELIHOODS[self.likelihood]


class Consulting(NamedTuple):
    """A line of the box that has been read as a table to roll or a question to ask."""

    what: Found | Question
    audience: str  # As the log has it.
    to: str  # Who will see it, in words, unless it is everyone.


def _question(typed: str) -> Question:
    """Read a question, and any likelihood before it."""
    said = _LIKELIHOOD.match(typed)
    words = clean(typed[said.end() :] if said else typed, field="text", limit=TASK, label="A question")
    return Question(words, (said[1] or said[2]).capitalize() if said else EVEN)


def read(seat: Seat, command: str, typed: str, speaker: Character | None, to: str) -> Consulting:
    """Work out what `/table` or `/oracle` would do, changing nothing. A hidden table is rolled hidden."""
    if to not in (EVERYONE, SELF_AND_GMS):
        raise Refused("A table or the oracle answers everyone or the GMs, not one player.", field="text")
    audience, who = drafts.audience_for(seat, speaker, to)
    if command == "oracle":
        return Consulting(_question(typed), audience, who)
    found = table_named(seat, typed)
    if audience == TABLE and not found.is_open:
        whom = "GMs only" if seat.is_gm else "You and the GMs"
        return Consulting(found, GMS if seat.is_gm else seat.key, f"{whom}: not everyone can read this table")
    return Consulting(found, audience, who)


def consult(pen: Pen, consulting: Consulting) -> None:
    """Roll the table or ask the oracle."""
    what = consulting.what
    seen_by = EVERYONE if consulting.audience == TABLE else SELF_AND_GMS
    if isinstance(what, Question):
        ask_oracle(pen, question=what.words, likelihood=what.likelihood, seen_by=seen_by)
    else:
        roll_found(pen, what, seen_by=seen_by)


def completions(seat: Seat, typed: str) -> dict[str, str]:
    """The lines that a half-typed command may become, each with a label. A finished one has none."""
    command, space, rest = typed.lower().partition(" ")
    if not space:
        return {f"{name} ": does for name, does in _COMMANDS.items() if name.startswith(command)}
    if command == "/oracle":
        return {
            f"/oracle {name.lower()}: ": f"{preview(roll).figure} yes"
            for name, roll in LIKELIHOODS.items()
            if name.lower().startswith(rest)
        }
    tables = tables_like(seat, rest) if command == "/table" else {}
    if fold(rest.strip()) in map(fold, tables):
        return {}
    return {f"/table {name}": label(found.table.dice) for name, found in tables.items()}
