"""Working out the post that a draft would make.

Sending and the box's preview both ask here, so they cannot disagree.
"""

import re
import unicodedata
from contextlib import suppress
from typing import NamedTuple

from campaigns import gate
from campaigns.access import Person, seat_in
from campaigns.models import Campaign, Seat
from characters.access import own_character
from characters.models import ABILITY, Character
from common.errors import Conflict, Forbidden, Refused
from common.markdown import Slot
from common.text import LINE, PAGE, clean, fold, name_key
from rolls.audiences import EVERYONE, SELF_AND_GMS, audience_of
from rolls.services import marks
from story.box.parsing import Reading, read_roll
from story.kinds import MAX_ROLLS
from story.markdown import as_story, commands_in, story_pieces, unfenced
from story.people import THE_GMS, hearers_of, seats_by_name
from story.posts import whisper_label
from world.prose import MAX_SLOTS

# In place of a character's key: a GM tells the story under their own name.
NARRATOR = "narrator"

_COMMANDS = {
    "/w": "w",
    "/whisper": "w",
    "/ooc": "ooc",
    "/r": "r",
    "/roll": "r",
    "/table": "table",
    "/oracle": "oracle",
}
# As other tables and chat bots spell them: /gmroll, \w, !roll.
_COMMAND = re.compile(r"/|[\\!][^\W\d]")
# With a bracket missing, or without the command, as other tables write it.
_MEANT_AS_ROLL = re.compile(r"(?<![\\\[])\[(?:\[? ?/r(?:oll)?\b|\[\d+d\d[-+d\d ]*\]\])", re.IGNORECASE)
_LEADING_PICTURES = re.compile(r"\s*(?:!\[[^\[\]\n]*\]\(picture:\w+\)\s*)+")
_CODE = re.compile("`[^`]+`")
_CHANGED = re.compile(r"; ?changed:", re.IGNORECASE)
_LONGEST_NAME = 12  # In words.


class Inline(NamedTuple):
    """A roll written inside a post."""

    reading: Reading
    changed: str  # Since its task was fumbled.


class Plan(NamedTuple):
    """A checked post that has not been sent yet."""

    text: str
    audience: str  # As the log has it.
    speaker: Character | None
    narration: bool
    # Who will read it, in words, unless it is everyone.
    to: str
    rolls: list[Inline]
    # Whose sheet its rolls are from.
    roller: Character | None


def command_first(text: str) -> str:
    """Moves pictures from before a command to the end, since one added to an empty box comes first."""
    found = _LEADING_PICTURES.match(text)
    if found and _COMMAND.match(name_key(_opening_word(rest := text[found.end() :]))):
        return f"{rest.rstrip()}\n{found[0].strip()}"
    return text


def _opening_word(text: str) -> str:
    """Return the first word, ignoring invisible formatting characters."""
    return _first_word("".join(each for each in text[:100] if unicodedata.category(each) != "Cf"))[0]


def _command(text: str) -> tuple[str, str]:
    """Split off any leading command, and refuse one that is unknown."""
    text = command_first(text)
    word = _opening_word(text)
    if _COMMAND.match(key := name_key(word)) and key not in _COMMANDS:
        raise Refused(
            f"There is no command {word[:20]}, so nothing was sent. Use /r to roll, /w to whisper, /ooc to "
            "speak out of character, /table or /oracle. To post it as it is, put \\ before it.",
            field="text",
        )
    return (_COMMANDS[key], _first_word(text)[1]) if key in _COMMANDS else ("", text)


def _first_word(text: str) -> tuple[str, str]:
    """Split text into its first word and the rest."""
    word, *rest = text.split(maxsplit=1) or [""]
    return word, "".join(rest)


def split(text: str) -> tuple[str, str]:
    """Clean a draft, and return its command, if it has one, and what follows it."""
    return _command(clean(text, field="text", limit=PAGE, label="A post", multiline=True))


def rolls_in(text: str) -> list[str]:
    """What follows `/r` in each inline roll, as Markdown finds them, and so not in code."""
    rolls = []
    for slot in commands_in(text):
        word, roll = _first_word(slot.target)
        if _COMMANDS.get(name_key(word)) != "r":
            raise Refused("Only a roll can stand inside a post, as in [[/r Stealth]].", field="text")
        rolls.append(f"{roll} # {slot.words}" if slot.words else roll)
    if len(_MEANT_AS_ROLL.findall(_CODE.sub("", unfenced(text)))) > len(rolls):
        raise Refused("A roll in a post is written as [[/r Stealth]] or [[/r 1d20+4]].", field="text")
    if len(rolls) > MAX_ROLLS:
        raise Refused(f"A post can hold up to {MAX_ROLLS} rolls.", field="text")
    return rolls


def checked(text: str) -> str:
    """Clean and check the text of a post or an edit, once any command has been taken off it."""
    text = clean(text, field="text", limit=PAGE, label="A post", required=True, multiline=True)
    if _command(text)[0]:
        raise Refused("A command cannot go here. To roll in a post, write [[/r Stealth]].", field="text")
    if sum(isinstance(piece, Slot) for piece in story_pieces(text)) > MAX_SLOTS:
        raise Refused(f"A post can hold up to {MAX_SLOTS} links and pictures.", field="text")
    return text


def plan(seat: Seat, *, text: str, character: str = "", audience: str = EVERYONE) -> Plan:
    """Check a draft and work out its text, speaker, audience and rolls, changing nothing."""
    command, rest = split(text)
    if command == "w":
        audience, rest = _whispered(seat, rest)
    text = checked(rest if command in ("", "w", "ooc") else text)
    character = "" if command == "ooc" else character
    speaker = speaker_for(seat, character)
    audience, to = audience_for(seat, speaker, audience)
    text = gate.admit(seat, text, field="text", readers=audience, as_read=as_story)
    typed = [_CHANGED.split(roll, maxsplit=1) for roll in rolls_in(text)]
    roller = speaker or (only_character(seat) if typed else None)
    rolls = [Inline(read_roll(seat, roller, roll), "".join(changed)) for roll, *changed in typed]
    _check_fumbles(seat.campaign, roller, rolls)
    return Plan(text, audience, speaker, character == NARRATOR, to, rolls, roller)


def _check_fumbles(campaign: Campaign, roller: Character | None, rolls: list[Inline]) -> None:
    """Refuse rolls that try a task twice, or retry a fumbled one with nothing changed.

    It runs before any dice, so that no post is refused, and its rolls undone, because one of them fumbled.
    """
    tries = [
        (reading.row, reading.task, changed.strip())
        for reading, changed in rolls
        if reading.row and reading.row.kind == ABILITY and campaign.fumble_marks
    ]
    named = [(name_key(row.name), fold(task)) for row, task, _ in tries if task]
    if len(set(named)) < len(named):
        raise Refused("A post can try a task only once, since the first try may fumble.", field="text")
    for mark in marks.fumbles(campaign, roller) if tries else ():
        for row, task, changed in tries:
            if mark.task and mark.is_on(row) and fold(task) in ("", fold(mark.task)) and not changed:
                raise Conflict(
                    f"“{mark.task}” was fumbled. Name another task after #, or say what has changed, as in "
                    f"[[/r {row.name} # {mark.task}; changed: got help]].",
                    field="text",
                )


def read_ahead(user: Person, campaign: str, text: str) -> None:
    """Parses a long text before the writer's lock is taken, so that sending finds it in Markdown's cache."""
    if len(text) > LINE:
        with suppress(Refused):
            plan(seat_in(user, campaign), text=text)


def only_character(seat: Seat) -> Character | None:
    """Return the seat's character, if it has exactly one that is not retired."""
    own = list(seat.characters.filter(retired=False)[:2])
    return own[0] if len(own) == 1 else None


def speaker_for(seat: Seat, character: str) -> Character | None:
    """Return the character to write as, or None for no character.

    Refuse one that is not the seat's to use.
    """
    if character == NARRATOR and not seat.is_gm:
        raise Forbidden("Only a GM can narrate.", field="character")
    if character in ("", NARRATOR):
        return None
    speaker = own_character(seat, character)
    if speaker.seat_id not in (None, seat.pk):
        raise Forbidden(f"Only {speaker.name}’s player can write as them.", field="character")
    return speaker


def audience_for(seat: Seat, speaker: Character | None, choice: str) -> tuple[str, str]:
    """The log's audience for a post, and its label. A GM's choice may also be the key of a seat."""
    names = {}
    if choice not in (EVERYONE, SELF_AND_GMS):
        names = hearers_of(seat)
        if choice not in names:
            whom = "everyone, the GMs or one player" if seat.is_gm else "everyone or the GMs"
            raise Refused(f"You can write to {whom}.", field="audience")
    wanted = choice if names else audience_of(choice, own=seat.key)
    if speaker is None or (audience := speaker.narrowed(wanted)) == wanted:
        return wanted, whisper_label(wanted, seat.key, names)
    if names:
        raise Refused(f"{speaker.name} is hidden. Show their face first, or narrate.", field="text")
    return audience, f"GMs only: {speaker.name} is hidden"


def _whispered(seat: Seat, text: str) -> tuple[str, str]:
    """Parse what follows `/w` into a choice of audience and the text after any name.

    A player's whisper can only be for the GMs.
    """
    named = seats_by_name(seat) if seat.is_gm else {name: set() for name in THE_GMS}
    for length in range(_LONGEST_NAME, 0, -1):
        words = text.split(maxsplit=length)
        name = fold(" ".join(words[:length])).strip('@:,"“”')
        if len(words) < length or name not in named:
            continue
        players = [each for each in named[name] if not each.is_gm]
        if players and len(named[name]) > 1:
            raise Refused("That could be more than one person. Choose who from the list.", field="text")
        return players[0].key if players else SELF_AND_GMS, "".join(words[length:])
    if seat.is_gm:
        raise Refused("Name the player or their character first, as in /w Wren You hear steps.", field="text")
    return SELF_AND_GMS, text
