"""Making a roll. The dice are thrown last, after every check that could refuse it."""

import re
import time
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any, NamedTuple

from django.conf import settings

from campaigns.log.format import GMS, KEY, TABLE
from campaigns.log.pen import Pen
from campaigns.models import Entry, Role, Seat
from characters import item_dice, statements
from characters.access import own_character, row_of
from characters.kinds import Named
from characters.models import ABILITY, ATTRIBUTE, CONDITION, ITEM, RATINGS, SHEET, Character, Row
from characters.rated import as_rolled, untrained
from common import db, text
from common.errors import Conflict, Forbidden, Refused, TooMany
from rolls.aiming import impacts
from rolls.aiming.impacts import Aiming
from rolls.audiences import EVERYONE, SEEN_BY, audience_of
from rolls.dice import faces_for
from rolls.kinds import Rolled, RollExplained
from rolls.services import marks
from rolls.signals import rolled_toward_clock
from rolls.terms import Terms
from rules.d2 import AttributeTest
from rules.notation import Roll
from rules.real_dice import parse_faces
from rules.results import judge
from rules.typed import Typed, parse_typed

TASK = 200
UNAIMED = Aiming()
# Between the faces of a roll and those of its item's dice: `6 9 then 3`.
_THEN = "then"


class Attempt(NamedTuple):
    """What the roller adds to a roll."""

    task: str = ""
    seen_by: str = EVERYONE
    faces: str = ""  # Of real dice, as typed.
    changed: str = ""  # Since this task was fumbled.
    audience: str = ""  # The log's, in place of `seen_by`, from a caller that has checked it.
    post: int | None = None  # The seq of the post that it stands in.
    clock: str = ""  # The key of a clock that a success fills.

    def cleaned(self) -> "Attempt":
        """A copy of the attempt with its typed fields checked and tidied."""
        if self.clock and not re.fullmatch(KEY, self.clock):
            raise Refused("There is no such clock.", field="clock")
        return Attempt(
            text.clean(self.task, field="task", limit=TASK),
            text.one_of(self.seen_by, list(SEEN_BY), field="audience"),
            text.clean(self.faces, field="faces", limit=text.PAGE, multiline=True),
            text.clean(self.changed, field="changed", limit=TASK, label="What changed"),
            self.audience,
            self.post,
            self.clock,
        )

    def audience_for(self, roller: Seat) -> str:
        """The log's audience for this seat's roll."""
        return self.audience or audience_of(self.seen_by, own=roller.key)


class Answering(NamedTuple):
    """The call that a roll answers: its entry and task, and the audience that it gives the roll."""

    seq: int
    task: str
    audience: str


def names_like(name: str, names: Iterable[str]) -> list[str]:
    """What a mistyped name may have been meant as, the likeliest first."""
    by_key = {text.name_key(each): each for each in names}
    return [by_key[key] for key in get_close_matches(text.name_key(name), by_key, cutoff=0.7)]


def row_named(character: Character, rows: list[Row], name: str, kind: str | None = None) -> Row:
    """Find a rating by name. A missing attribute is refused; any other name is an untrained ability."""
    key = text.name_key(name)
    found = [row for row in rows if row.name_key == key and row.kind in ((kind,) if kind else RATINGS)]
    if len(found) > 1:
        raise Refused(f"{character.name} has both an ability and an attribute called {name}. Say which kind.")
    if not found and kind == ATTRIBUTE:
        like = names_like(name, (row.name for row in rows if row.kind == ATTRIBUTE))
        hint = f" Did you mean {like[0]}?" if like else ""
        raise Refused(f"{character.name} has no attribute called {name}.{hint}", field="rating")
    return found[0] if found else untrained(name)


def read_typed(seat: Seat, notation: str) -> Typed:
    """Parse a typed roll and its task, refusing a choice of scale from anyone but a GM."""
    with text.refusals_at("roll"):
        roll, task = parse_typed(notation)
        _check_scale(seat, isinstance(roll, AttributeTest) and bool(roll.on))
        return Typed(roll, text.clean(task, field="task", limit=TASK))


def roll_typed(pen: Pen, *, notation: str, attempt: Attempt) -> Entry:
    """Roll typed notation. Words after the notation are the task, or are added to it."""
    pen.require(Role.PLAYER)
    roll, words = read_typed(pen.seat, notation)
    tasks = dict.fromkeys(task for task in (attempt.task.strip(), words) if task)
    attempt = attempt._replace(task=": ".join(tasks)).cleaned()
    count_toward_limit(pen.seat)
    return _throw(pen, roll, attempt, attempt.audience_for(pen.seat))


def roll_row(
    pen: Pen, *, character: str, row: str, terms: Terms, attempt: Attempt, ask_which_task: bool = False
) -> Entry:
    """Roll a row of a character's sheet, or with no row an ability that is not on the sheet."""
    roller = own_character(pen.seat, character)
    # One query for the rating and the effects.
    roller.effect_rows = statements.effects_and_row(roller, row)
    found = next((each for each in roller.effect_rows if each.key == row), None)
    rating = found or (row_of(roller, row) if row else untrained())
    return roll_rating(pen, roller, rating, terms, attempt, ask_which_task=ask_which_task)


def roll_item(pen: Pen, *, character: str, row: str, dice: str, attempt: Attempt) -> Entry:
    """Roll dice that are written in an item's text. The roll names the item, unless the sheet is closed."""
    roller = own_character(pen.seat, character)
    item = row_of(roller, row)
    attempt = attempt.cleaned()
    if item.kind != ITEM or (dice, True) not in item_dice.pieces(item.value):
        raise Conflict(f"Those dice are no longer in {item.name}’s text.")
    task = ": ".join(filter(None, [item.name if roller.shown == SHEET else "", attempt.task]))
    count_toward_limit(pen.seat)
    return _throw(
        pen,
        item_dice.roll_of(dice),
        attempt._replace(task=task, changed=""),
        roller.narrowed(attempt.audience_for(pen.seat)),
        **roller.named,
        by_gm=roller.seat_id not in (None, pen.seat.pk),
    )


def roll_rating(
    pen: Pen,
    character: Character,
    row: Row,
    terms: Terms,
    attempt: Attempt,
    *,
    ask_which_task: bool = False,
    aiming: Aiming = UNAIMED,
) -> Entry:
    """Roll a character's ability or attribute, counting it toward the limit on rolls.

    The caller has checked that this seat rolls for the character.

    With `ask_which_task`, a roll that names no task is stopped by any fumbled task on its row.
    """
    fumbles = marks.fumbles(pen.campaign, character, row) if row.kind == ABILITY else []
    tasks = [mark.task for mark in fumbles if mark.is_on(row) and mark.task]
    if ask_which_task and tasks and not attempt.task.strip():
        raise marks.NothingChanged(tasks)
    if attempt.clock:
        pen.require(Role.GM)
    count_toward_limit(pen.seat)
    entry = throw_rating(pen, character, row, terms, attempt, fumbles, aiming=aiming)
    if attempt.clock:
        rolled_toward_clock.send(Entry, pen=pen, clock=attempt.clock, roll=entry)
    return entry


def throw_rating(
    pen: Pen,
    character: Character,
    row: Row,
    terms: Terms,
    attempt: Attempt,
    fumbles: list[marks.Fumble],
    call: Answering | None = None,
    aiming: Aiming = UNAIMED,
) -> Entry:
    """Roll a rating with its effects, log it, and update the character's fumble marks.

    The caller has checked permission, counted the roll toward the limit, and read the open fumbles.
    """
    if row.kind not in RATINGS:
        raise Refused(f"{row.name} is not an ability or an attribute.")
    _check_scale(pen.seat, bool(terms.on) and not call)
    rated = as_rolled(row, character.effect_rows)
    roll = terms.roll_for(rated.rating)
    attempt = attempt.cleaned()
    audience = call.audience if call else character.narrowed(attempt.audience_for(pen.seat))
    if aiming.toward:
        audience = aiming.toward.narrowed(audience)
    # A roll answers the mark of its own task, and any that names none.
    task = text.fold(call.task if call else attempt.task)
    marked = [mark for mark in fumbles if mark.character_id == character.pk and mark.is_on(row)]
    answered = [mark for mark in marked if text.fold(mark.task) in ("", task)]
    if (again := [mark.task for mark in answered if mark.task]) and not (call or attempt.changed):
        raise marks.NothingChanged(again[-1:])
    seqs = [mark.seq for mark in answered]
    rolled = terms.adjusted(rated.rating)
    # Even a hidden roll leaves out what is on a closed sheet, since it may be revealed.
    is_open = character.shown == SHEET
    effects = [reason for reason in rated.reasons if is_open or reason.kind == CONDITION]
    entry = _throw(
        pen,
        roll,
        attempt if row.kind == ABILITY else attempt._replace(changed=""),
        audience,
        aiming,
        **(aiming.item_facts() if is_open else {}),
        character=character.key,
        character_name=character.name,
        rating=row.name,
        row=row.key if is_open else "",
        sheet=row.value if is_open and rolled != row.rating else "",
        effects=effects,
        by_gm=character.seat_id not in (None, pen.seat.pk),
        call=call.seq if call else None,
        after_fumble=seqs[-1] if seqs else None,
        also_after=seqs[:-1],
    )
    if not is_open and (aiming.item or len(effects) < len(rated.reasons) or rolled != rated.rating):
        about = {"target": entry.seq, "rating": row.name, "sheet": row.value, "effects": list(rated.reasons)}
        pen.append(RollExplained.model_validate(character.named | about | aiming.item_facts()), audience=GMS)
    if seqs and audience == TABLE:  # A mark that went would give a hidden roll away.
        character.marks.filter(seq__in=seqs).delete()
    marks.leave(pen.campaign, character, entry)
    return entry


def _check_scale(seat: Seat, chosen: bool) -> None:
    """Refuse a choice of scale from anyone but a GM."""
    if chosen and not seat.is_gm:
        raise Forbidden("Only a GM can choose the scale to flip on, because it changes the odds.")


def count_toward_limit(seat: Seat, rolls: int = 1) -> None:
    """Count rolls or posts toward a seat's limit for this minute, or raise `TooMany`."""
    if not (limit := settings.ROLLS_PER_MINUTE):
        return
    minute = int(time.time() // 60)
    rolled = seat.rolled if seat.minute == minute else 0
    if rolled + rolls > limit:
        raise TooMany(f"That is more than {limit} rolls and posts in a minute. Wait a moment and try again.")
    db.update(seat, minute=minute, rolled=rolled + rolls)


def _throw(
    pen: Pen, roll: Roll, attempt: Attempt, audience: str, aiming: Aiming = UNAIMED, **facts: Any
) -> Entry:
    """Throw the dice, or read the real ones that were typed, and log the result."""
    if attempt.faces and not pen.campaign.real_dice:
        raise Forbidden("This campaign does not allow real dice. A GM can turn them on.", field="faces")
    with text.refusals_at("faces"):
        typed, _, then = attempt.faces.lower().partition(_THEN) if aiming.item else (attempt.faces, "", "")
        item_faces = impacts.real_faces(aiming.aim, then)
        result = judge(roll, parse_faces(typed, roll) if attempt.faces else faces_for(roll))
        if aiming.toward:
            facts["toward"] = Named(**aiming.toward.named)
        if result["outcome"] in impacts.SUCCESSES:
            facts["impact"] = impacts.impact_of(aiming.aim, aiming.toward, item_faces)
        if result["outcome"] == "critical" and facts.get("character") and not facts.get("call"):
            facts["takes_no_action"] = bool(pen.campaign.scene and not pen.campaign.critical_text)
        rolled = Rolled(**result, by_hand=bool(attempt.faces), post=attempt.post, **facts)
    return pen.append(rolled, words={"task": attempt.task, "changed": attempt.changed}, audience=audience)
