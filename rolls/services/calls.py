"""Calls and contests: the GM fixes a roll, and each character answers it once."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import orjson

from campaigns.log.format import GMS, TABLE
from campaigns.log.pen import Pen
from campaigns.models import Entry, Role, Seat
from characters.access import own_character, rows_of
from characters.models import ABILITY, ATTRIBUTE, RATINGS, SHEET, Character, Row, load_effects
from common import db, text
from common.db import get_or_missing
from common.errors import Conflict, Missing, Refused
from rolls.audiences import BLIND, EVERYONE
from rolls.call_kinds import AnsweredBlind, Asked, CallCancelled, Called
from rolls.kinds import MAX_CALLED
from rolls.models import Ask, Call
from rolls.services import marks, standings
from rolls.services.rolling import Answering, Attempt, count_toward_limit, row_named, throw_rating
from rolls.signals import call_opened, rolled_toward_clock
from rolls.terms import Terms
from rules.d2 import AttributeTest
from rules.notation import parse_score
from rules.scores import Score

MAX_OPEN = 100


class Side(NamedTuple):
    character: str
    rating: str
    pips: int = 0


class Plan(NamedTuple):
    """A call that has been checked, and is yet to be saved."""

    call: Call
    asks: list[Ask]
    terms: Terms  # As its entries tell them.
    task: str


def rating_name(name: str) -> str:
    """Check and tidy the typed name of an ability or attribute."""
    return text.clean(name, field="rating", required=True, label="The ability or attribute")


def _rows_called(name: str, characters: list[Character]) -> defaultdict[int, list[Row]]:
    """Each character's rows of this name, in one query for however large a cast."""
    found = defaultdict(list)
    for row in Row.objects.filter(character__in=characters, name_key=text.name_key(name)):
        found[row.character_id].append(row)
    return found


def _ask(character: Character, row: Row, terms: Terms, seen_by: str) -> Ask:
    """Build one character's unsaved ask. Only those whom a hidden roll is asked of learn of it."""
    private = character.seat.key if character.seat else GMS
    return Ask(
        character=character,
        rating=row.name,
        score=row.value if row.kind == ATTRIBUTE else "",
        terms_text=orjson.dumps(terms.chosen()).decode(),
        seen_by=seen_by,
        audience=character.audience if seen_by == EVERYONE else private,
    )


def _shows_scale(character: Character, attempt: Attempt) -> bool:
    """Whether the table may learn a score's scale: from the sheet, or from the open roll asked for."""
    return character.shown == SHEET or (not character.hidden and attempt.seen_by == EVERYONE)


def open_call(pen: Pen, plan: Plan) -> Call:
    """Save a call and its asks, and log one entry for each audience among them."""
    call, asks, terms, task = plan
    if pen.campaign.calls.filter(open=True).count() >= MAX_OPEN:
        raise Refused(f"{MAX_OPEN} rolls that you asked for are still waiting. Stop asking for some first.")
    call.save()
    call_opened.send(Call, pen=pen, call=call)
    by_audience = defaultdict(list)
    for ask in asks:
        by_audience[ask.audience].append(ask)
    for audience, group in by_audience.items():
        asked = [
            Asked.model_validate(ask.character.named | {"rating": ask.rating, "seen_by": ask.seen_by})
            for ask in group
        ]
        called = Called(
            call=call.key,
            contest=call.contest,
            rating=group[0].rating,
            chosen=terms.for_log(call.kind),
            asked=asked,
            character=asked[0].character if len(asked) == 1 else "",
            character_name=asked[0].character_name if len(asked) == 1 else "",
        )
        seq = pen.append(called, words={"task": task}, audience=audience).seq
        for ask in group:
            ask.call = call
            ask.seq = seq
    Ask.objects.bulk_create(asks)
    return call


def call_for(
    pen: Pen, *, characters: Sequence[str], kind: str, rating: str, terms: Terms, attempt: Attempt
) -> Call:
    """Ask these characters to roll a rating, and return the call."""
    plan = plan_call(pen, characters=characters, kind=kind, rating=rating, terms=terms, attempt=attempt)
    return open_call(pen, plan)


def plan_call(
    pen: Pen, *, characters: Sequence[str], kind: str, rating: str, terms: Terms, attempt: Attempt
) -> Plan:
    """Check a call on these characters, and work out what each is to roll."""
    pen.require(Role.GM)
    kind = text.one_of(kind, RATINGS, field="kind")
    rating = rating_name(rating)
    attempt = attempt.cleaned()
    if not 0 < len(characters) <= MAX_CALLED:
        raise Refused(f"Pick from 1 to {MAX_CALLED} characters.", field="character")
    in_play = pen.campaign.characters.filter(key__in=filter(str.isalnum, characters), retired=False)
    by_key = {character.key: character for character in in_play.select_related("seat")}
    # `own_character` says why any other cannot be called.
    called = [by_key.get(key) or own_character(pen.seat, key) for key in dict.fromkeys(characters)]
    sheets = _rows_called(rating, called)
    # Only the whole sheet can suggest what a missing attribute was meant to be.
    rows = [
        row_named(each, sheets[each.pk] or (rows_of(each) if kind == ATTRIBUTE else []), rating, kind)
        for each in called
    ]
    # With no target or chosen scale, scores convert to the lowest scale that the table may know of.
    in_sight = [
        row.value[-1] for character, row in zip(called, rows, strict=True) if _shows_scale(character, attempt)
    ]
    lowest = min(in_sight, default="Z") if terms.mode == "none" and not terms.on else "Z"
    asks = []
    for character, row in zip(called, rows, strict=True):
        own = terms
        score = terms.adjusted(row.rating)
        if isinstance(score, Score) and score.scale > lowest:
            own = terms._replace(on=score.toward(lowest).scale)
        own.roll_for(row.rating)  # Refuse now what could not be rolled later.
        asks.append(_ask(character, row, own, attempt.seen_by))
    return Plan(Call(campaign=pen.campaign, kind=kind, clock=attempt.clock), asks, terms, attempt.task)


def start_contest(pen: Pen, *, sides: tuple[Side, Side], on: str = "", attempt: Attempt) -> Call:
    """Ask two characters to flip against each other, and return the call."""
    return open_call(pen, plan_contest(pen, sides=sides, on=on, attempt=attempt))


def plan_contest(pen: Pen, *, sides: tuple[Side, Side], on: str, attempt: Attempt) -> Plan:
    """Check a contest, and work out what each side is to flip."""
    pen.require(Role.GM)
    attempt = attempt.cleaned()
    chosen = Terms.sent({"on": on})
    rivals = [own_character(pen.seat, side.character) for side in sides]
    if rivals[0] == rivals[1]:
        raise Refused("A contest needs two different characters.", field="versus")
    rows = [
        row_named(rival, rows_of(rival), rating_name(side.rating), ATTRIBUTE)
        for rival, side in zip(rivals, sides, strict=True)
    ]
    scores = [
        Terms(pips=side.pips).with_pips(parse_score(row.value)) for side, row in zip(sides, rows, strict=True)
    ]
    with text.refusals_at("on"):
        flipped = AttributeTest(scores[0], scores[1], chosen.on or None).flipped
    asks = []
    for n in (0, 1):
        converted = flipped[n].scale != scores[n].scale
        terms = Terms(pips=sides[n].pips, on=flipped[n].scale if converted else "")
        unseen = rivals[n].hidden or attempt.seen_by == BLIND
        if converted and not (_shows_scale(rivals[1 - n], attempt) or chosen.on or unseen):
            raise Refused(
                f"Converting {rivals[n].name}’s score would give away {rivals[1 - n].name}’s scale. "
                "Choose a scale to flip on, or make the contest blind.",
                field="on",
            )
        asks.append(_ask(rivals[n], rows[n], terms, attempt.seen_by))
    call = Call(campaign=pen.campaign, kind=ATTRIBUTE, contest=True, on=chosen.on)
    told = chosen if all(_shows_scale(rival, attempt) for rival in rivals) else Terms()
    return Plan(call, asks, told, attempt.task)


def row_for(ask: Ask, kind: str, rows: list[Row]) -> Row:
    """Return the row that an ask rolls: the score that the call fixed, or else the sheet's row."""
    if ask.score:
        return Row(key="", kind=ATTRIBUTE, name=ask.rating, value=ask.score)
    return row_named(ask.character, rows, ask.rating, kind)


def answer_call(pen: Pen, *, call: str, character: str, faces: str = "") -> Entry:
    roller = own_character(pen.seat, character)
    asks = Ask.objects.visible_to(pen.seat).select_related("call", "character")
    ask = asks.filter(call__key=call, character=roller).first()
    if ask is None:
        raise Missing("Nobody asked for that roll.")
    if ask.answer is not None:
        raise Conflict(f"{roller.name} has already made this roll.")
    if not ask.call.open:
        raise Conflict("This roll is no longer asked for: the GM stopped asking, or went on without them.")
    if faces.strip() and ask.seen_by == BLIND and not pen.seat.is_gm:
        raise Refused("This roll is blind, so the server has to make it.", field="faces")
    return _answer(pen, ask.call, [ask], faces)[0]


def answer_all(pen: Pen, *, call: str, most: int = MAX_CALLED) -> None:
    """Roll for everyone who is still to roll, or for the first `most` of them."""
    pen.require(Role.GM)
    found = get_or_missing(pen.campaign.calls, key=call)
    waiting = [ask for ask in _asks_of(found) if ask.is_waiting]
    if not (found.open and waiting):
        raise Conflict("Nobody is still to roll.")
    _answer(pen, found, waiting[:most])


def answer_these(pen: Pen, *, asks: Sequence[int]) -> None:
    """Roll for the asks with these ids, of any calls, passing over those that no longer wait."""
    pen.require(Role.GM)
    for call in pen.campaign.calls.filter(open=True, asks__in=asks).distinct().order_by("pk"):
        if waiting := [ask for ask in _asks_of(call) if ask.pk in asks and ask.is_waiting]:
            _answer(pen, call, waiting)


def is_waiting(seat: Seat, call: str) -> bool:
    """Whether this open call awaits an unretired character whose ask the seat can see."""
    asks = Ask.objects.visible_to(seat).filter(call__key=call, call__open=True)
    return asks.filter(answer=None, character__retired=False).exists()


def _asks_of(call: Call) -> list[Ask]:
    """All of a call's asks, with their readers and characters loaded."""
    return list(Ask.objects.filter(call=call).with_readers().select_related("character"))


def _answer(pen: Pen, call: Call, asks: list[Ask], faces: str = "") -> list[Entry]:
    """Roll for these asks, record their answers and settle the call. Return the rolls."""
    told = {entry.seq: entry for entry in pen.campaign.entries.filter(seq__in={ask.seq for ask in asks})}
    # The call has fixed an attribute's score.
    sheets = _rows_called(asks[0].rating, [ask.character for ask in asks if not ask.score])
    fumbles = marks.fumbles(pen.campaign) if call.kind == ABILITY else []
    count_toward_limit(pen.seat, len(asks))
    load_effects([ask.character for ask in asks])
    rolled = []
    for ask in asks:
        task = told[ask.seq].words.get("task", "")
        if ask.answer_audience == TABLE and ask.audience != TABLE:
            _move_to_open_entry(call, ask)
        row = row_for(ask, call.kind, sheets[ask.character_id])
        answering = Answering(ask.seq, task, ask.answer_audience)
        rolled.append(
            throw_rating(pen, ask.character, row, ask.terms, Attempt(faces=faces), fumbles, answering)
        )
        ask.answer = rolled[-1].seq
    Ask.objects.bulk_update(asks, ["answer"])
    for ask in asks:
        if ask.seen_by == BLIND and ask.readers != GMS:
            pen.append(AnsweredBlind(asked_in=ask.seq), audience=ask.readers)
    for entry in rolled if call.clock else ():
        rolled_toward_clock.send(Entry, pen=pen, clock=call.clock, roll=entry)
    _settle(pen, call, openly=any(entry.audience == TABLE for entry in rolled))
    return rolled


def _move_to_open_entry(call: Call, ask: Ask) -> None:
    """Point the ask of an NPC that has since been shown at the call's open entry, if it has one."""
    if told_to_all := call.asks.filter(audience=TABLE).first():
        db.update(ask, seq=told_to_all.seq, audience=TABLE)


def _settle(pen: Pen, call: Call, *, openly: bool) -> None:
    """Closes the call if it waits for nobody, and gives any result that is due.

    The table's order waits for nothing hidden, and follows only what happens `openly`.
    Otherwise its timing would tell of a hidden roll.
    """
    asks = _asks_of(call)
    waiting = [ask for ask in asks if ask.is_waiting and call.open]
    if call.contest and any(ask.answer is None and ask.character.retired for ask in asks):
        _cancel(pen, call)
        return
    if not waiting:
        db.update(call, open=False)
    if call.kind != ATTRIBUTE:
        return
    rolls = standings.in_sequence(pen, [ask.answer for ask in asks if ask.answer])
    if call.contest:
        if len(rolls) == len(asks):
            standings.settle_contest(pen, rolls, call.on)
        return
    if openly and not any(ask.readers == TABLE for ask in waiting):
        shown = {ask.answer for ask in asks if not ask.character.hidden}
        in_sight = [roll for roll in rolls if roll.audience == TABLE and roll.seq in shown]
        standings.put_in_order(pen, in_sight, TABLE)
    if not waiting:
        standings.put_in_order(pen, rolls, GMS)


def stop_waiting_for(pen: Pen, character: Character, **signal: object) -> None:
    """Settle the calls that wait for a character that has just been hidden or retired."""
    stop_waiting_for_all(pen, [character])


def stop_waiting_for_all(pen: Pen, characters: Sequence[Character]) -> None:
    """Settle each open call that these characters have not answered."""
    waiting = Ask.objects.filter(character__in=characters, answer=None, call__open=True)
    in_sight = set(waiting.filter(audience=TABLE).values_list("call", flat=True))
    for call in Call.objects.filter(pk__in=waiting.values("call")).order_by("pk"):
        _settle(pen, call, openly=call.pk in in_sight)


def cancel_call(pen: Pen, *, call: str) -> None:
    """Cancel an open call. Those who have answered still get their order."""
    pen.require(Role.GM)
    found = get_or_missing(pen.campaign.calls, key=call)
    if not found.open:
        raise Conflict("This roll is no longer asked for.")
    told = _cancel(pen, found)
    if not found.contest:
        _settle(pen, found, openly=TABLE in told)


def _cancel(pen: Pen, call: Call) -> set[str]:
    """Close a call, and log that only for the audiences that were still waiting. Return those."""
    db.update(call, open=False)
    unanswered = [ask for ask in _asks_of(call) if ask.answer is None]
    told = {ask.readers if ask.is_waiting or call.contest else GMS: ask.seq for ask in unanswered}
    for audience, seq in told.items():
        pen.append(CallCancelled(call=call.key, asked_in=seq), audience=audience)
    return set(told)
