"""The box's service: decides whether typed text is a roll, a post, a table or a question, and acts."""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from campaigns.log.format import TABLE
from campaigns.log.pen import Pen
from campaigns.models import Seat
from campaigns.pictures.places import ADDRESS
from characters.models import ABILITY, Character
from common.errors import Conflict, Refused
from rolls.audiences import EVERYONE
from rolls.services import marks
from rolls.services.rolling import Attempt
from rules.notation import FULL_WIDTH, MAX_LENGTH
from story import drafts, services
from story.box import consulting
from story.box.parsing import OPPOSED, Reading, read_roll

_SAY = re.compile(r"\s*/say\s", re.IGNORECASE)
# What no bare number and no ordinary word holds.
_DICE = r"(?<![a-z])d(\d|%)|\ddf\b|\d ?\+ ?[h1]\b"
_MARKED = re.compile(rf"{_DICE}|{OPPOSED.pattern}", re.IGNORECASE)
_STARTS_AS_DICE = re.compile(rf"(sum )?[\d ]*({_DICE})|\d+ ?[a-z]? ?(vs|>=|≥)", re.IGNORECASE)
_WORD = re.compile(r"\b(?!(vs|sum|on|adv|k[hl]|d[hlf])\b)[^\W\d]{2,}\b", re.IGNORECASE)
_NAME_AND_NUMBER = re.compile(r"\w+( \w+)? (vs\.?|>=|≥) ?\d+ *", re.IGNORECASE)


class Written(NamedTuple):
    """What was typed in the box, with the character that it is written as and whom it is for."""

    text: str
    character: str = ""
    to: str = EVERYONE


class Roll(NamedTuple):
    """A line of the box that has been read as a roll."""

    reading: Reading
    speaker: Character | None
    audience: str  # As the log has it.
    to: str  # Who will see it, in words, unless it is everyone.
    # False if it could as well be a sentence, as "d20 games are swingy" is.
    sure: bool


Meant = Roll | consulting.Consulting | drafts.Plan


def _command_in(written: Written) -> tuple[str, str]:
    """Split a text into its command, if it has one, and the rest."""
    return drafts.split(written.text) if as_posted(written) == written.text else ("say", "")


def interpret(seat: Seat, written: Written) -> Meant:
    """Work out what the text would do, changing nothing."""
    command, rest = _command_in(written)
    if command in ("table", "oracle"):
        return consulting.read(seat, command, rest, drafts.speaker_for(seat, written.character), written.to)
    if command == "r" and ADDRESS.search(rest):
        raise Refused("A roll cannot hold a picture. Write [[/r Stealth]] to roll in a post.", field="text")
    line = rest.translate(FULL_WIDTH).partition("#")[0]
    may_roll = not command and len(line) <= MAX_LENGTH and "\n" not in rest and "[[" not in rest
    if command == "r" or (may_roll and _MARKED.search(line)):
        speaker = drafts.speaker_for(seat, written.character) or drafts.only_character(seat)
        reading = (
            read_roll(seat, speaker, rest) if command else _roll_without_command(seat, speaker, rest, line)
        )
        if reading:
            is_listed = not reading.row or bool(reading.row.key)
            sure = bool(command) or (is_listed and reading.task == " ".join(rest.partition("#")[2].split()))
            return Roll(reading, speaker, *drafts.audience_for(seat, speaker, written.to), sure)
    return drafts.plan(seat, text=as_posted(written), character=written.character, audience=written.to)


def as_posted(written: Written) -> str:
    """Return the text that a post would hold, which is without any leading `/say`."""
    text = drafts.command_first(written.text)
    return text[said.end() :] if (said := _SAY.match(text)) else written.text


def _roll_without_command(seat: Seat, speaker: Character | None, typed: str, line: str) -> Reading | None:
    """The roll that a line with no command is, if it is one."""
    try:
        reading = read_roll(seat, speaker, typed)
    except Refused as refusal:
        if _NAME_AND_NUMBER.fullmatch(line) or (_STARTS_AS_DICE.match(line) and not _WORD.search(line)):
            # A slip in a roll, perhaps a secret one, must not go out as a post.
            raise Refused(f"{refusal.message} To post it, start with /say.", field="text") from None
        return None
    if reading.row:
        return reading if reading.opposed and (reading.row.key or _NAME_AND_NUMBER.fullmatch(line)) else None
    # In "3 goblins vs 2 of us", the notation is only the 3.
    return reading if _MARKED.search(_WORD.split(line)[0]) else None


def refuse_if_unsure(meant: Meant) -> None:
    """Refuse a line that could be either a roll or a sentence."""
    if isinstance(meant, Roll) and not meant.sure:
        raise Conflict("This could be a roll or a post. Start it with /r or /say.", field="text")


def send(
    pen: Pen,
    *,
    written: Written,
    attempt: Attempt | None = None,
    check: Callable[[Meant], None] = refuse_if_unsure,
) -> None:
    """Roll or post what was written. `check` is first given which it is, and may refuse it."""
    read = partial(interpret, pen.seat, written)
    # Finding a table reads notes, which may be long.
    meant = pen.without_lock(written, read) if _command_in(written)[0] == "table" else read()
    check(meant)
    if isinstance(meant, Roll):
        _roll(pen, meant, attempt or Attempt())
    elif isinstance(meant, consulting.Consulting):
        consulting.consult(pen, meant)
    else:
        services.post(pen, text=as_posted(written), character=written.character, audience=written.to)


def _roll(pen: Pen, roll: Roll, attempt: Attempt) -> None:
    """Make a roll typed in the box. With no task, it retries any fumbled one."""
    task = ": ".join(dict.fromkeys(filter(None, [attempt.task.strip(), roll.reading.task])))
    attempt = attempt._replace(task=task or _fumbled_task(pen, roll, attempt))
    # An open roll has the audience that is chosen for rolls, on the sheet or in the box.
    services.roll(pen, roll.reading, roll.speaker, attempt, "" if roll.audience == TABLE else roll.audience)


def _fumbled_task(pen: Pen, roll: Roll, attempt: Attempt) -> str:
    """Return the fumbled task that a roll with no task retries, and refuse if nothing has changed."""
    row = roll.reading.row
    fumbles = marks.fumbles(pen.campaign, roll.speaker) if row and row.kind == ABILITY else []
    tasks = [mark.task for mark in fumbles if row and mark.is_on(row) and mark.task]
    if tasks and not attempt.changed.strip():
        raise Conflict(
            f"“{tasks[-1]}” was fumbled. Say what has changed, or name another task.", field="changed"
        )
    return tasks[-1] if tasks else ""
