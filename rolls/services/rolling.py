"""Making a roll. The dice are thrown last, after every check that could refuse it."""

import secrets
import time
from typing import NamedTuple

from django.conf import settings

from campaigns.log.format import GMS, TABLE, RawFacts
from campaigns.log.pen import Pen
from campaigns.models import Entry, Role, Seat
from characters.access import own_character, row_of
from characters.models import ABILITY, ATTRIBUTE, RATINGS, Character, Row
from common import db, text
from common.errors import Forbidden, Refused, TooMany
from rolls.services import marks
from rolls.terms import SEEN_BY, Terms
from rules.d2 import AttributeTest
from rules.notation import Roll, parse_roll
from rules.real_dice import parse_faces
from rules.results import judge, throw
from rules.twodx import UNTRAINED

TASK = 200


class Attempt(NamedTuple):
    """What the roller adds to a roll."""

    task: str = ""
    seen_by: str = "table"
    faces: str = ""  # Of real dice, as typed.
    changed: str = ""  # Since this task was fumbled.

    def cleaned(self) -> "Attempt":
        return Attempt(
            text.clean(self.task, field="task", limit=TASK),
            text.one_of(self.seen_by, list(SEEN_BY), field="audience"),
            text.clean(self.faces, field="faces", limit=text.PAGE),
            text.clean(self.changed, field="changed", limit=TASK, label="What changed"),
        )


class Called(NamedTuple):
    """The call that a roll answers."""

    seq: int
    task: str
    audience: str


def untrained(name: str = "") -> Row:
    """An ability that is not on the sheet."""
    return Row(key="", kind=ABILITY, name=name, value=str(UNTRAINED))


def row_named(character: Character, rows: list[Row], name: str, kind: str | None = None) -> Row:
    key = text.name_key(name)
    found = [row for row in rows if row.name_key == key and row.kind in ((kind,) if kind else RATINGS)]
    if len(found) > 1:
        raise Refused(f"{character.name} has both an ability and an attribute called {name}. Say which kind.")
    if not found and kind == ATTRIBUTE:
        raise Refused(f"{character.name} has no attribute called {name}.", field="rating")
    return found[0] if found else untrained(name)


def read_typed(seat: Seat, notation: str) -> Roll:
    with text.about("roll"):
        roll = parse_roll(notation)
        _check_scale(seat, isinstance(roll, AttributeTest) and bool(roll.on))
    return roll


def roll_typed(pen: Pen, *, notation: str, attempt: Attempt) -> Entry:
    pen.require(Role.PLAYER)
    roll, attempt = read_typed(pen.seat, notation), attempt.cleaned()
    return _throw(pen, roll, attempt, {}, _audience(attempt, pen.seat.key))


def roll_row(pen: Pen, *, character: str, row: str, terms: Terms, attempt: Attempt) -> Entry:
    """With no row, an ability that is not on the sheet."""
    roller = own_character(pen.seat, character)
    return roll_rating(pen, roller, row_of(roller, row) if row else untrained(), terms, attempt)


def roll_rating(
    pen: Pen, character: Character, row: Row, terms: Terms, attempt: Attempt, called: Called | None = None
) -> Entry:
    """The caller has checked that this seat rolls for the character."""
    if row.kind not in RATINGS:
        raise Refused(f"{row.name} is not an ability or an attribute.")
    _check_scale(pen.seat, bool(terms.on) and not called)
    roll, attempt = terms.roll_for(row.rating), attempt.cleaned()
    # A GM who answers for someone absent rolls as that player would have.
    roller = character.seat.key if called and character.seat else pen.seat.key
    audience = GMS if character.hidden else _audience(attempt, roller)
    facts: dict[str, object] = {**character.named, "rating": row.name, "row": row.key}
    if terms.adjusted(row.rating) != row.rating:
        facts["sheet"] = row.value
    if character.seat_id not in (None, pen.seat.pk):
        facts["by_gm"] = True
    if called:
        facts["call"] = called.seq
    if row.kind != ABILITY:
        return _throw(pen, roll, attempt._replace(changed=""), facts, audience)

    settled = marks.answered_by(pen.campaign, character, row.key, called.task if called else attempt.task)
    if settled and settled[-1].task and not (called or attempt.changed):
        raise marks.NothingChanged(settled[-1].task)
    if settled:
        facts["after_fumble"] = settled[-1].seq
    entry = _throw(pen, roll, attempt, facts, audience)
    if audience == TABLE:  # A mark that came or went would give a hidden roll away.
        marks.remove(character.pk, [mark.seq for mark in settled])
        marks.leave(pen.campaign, character, entry, named_in=called or entry)
    return entry


def _check_scale(seat: Seat, chosen: bool) -> None:
    if chosen and not seat.is_gm:
        raise Forbidden("Only a GM can choose the scale to flip on, because it changes the odds.")


def _audience(attempt: Attempt, roller: str) -> str:
    return {"table": TABLE, "gm": roller, "blind": GMS}[attempt.seen_by]


def _count_toward_limit(seat: Seat) -> None:
    if not (limit := settings.ROLLS_PER_MINUTE):
        return
    minute = int(time.time() // 60)
    rolled = seat.rolled if seat.minute == minute else 0
    if rolled >= limit:
        raise TooMany(f"That is more than {limit} rolls in a minute. Wait a moment and try again.")
    db.update(seat, minute=minute, rolled=rolled + 1)


def _throw(pen: Pen, roll: Roll, attempt: Attempt, facts: RawFacts, audience: str) -> Entry:
    _count_toward_limit(pen.seat)
    if attempt.faces:
        if not pen.campaign.real_dice:
            raise Forbidden("This campaign does not allow real dice. A GM can turn them on.", field="faces")
        with text.about("faces"):
            result = judge(roll, parse_faces(attempt.faces, roll)) | {"by_hand": True}
    else:
        result = judge(roll, throw(roll, secrets.randbelow))
    words = {"task": attempt.task, "changed": attempt.changed}
    return pen.append("roll", {**facts, **result}, words=words, audience=audience)
