"""Calls and contests: the GM fixes a roll, and each character answers it once."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import orjson
from django.http import Http404
from django.shortcuts import get_object_or_404

from campaigns.log.format import GMS, TABLE
from campaigns.log.pen import Pen
from campaigns.log.reading import numbered
from campaigns.models import Entry, Role
from characters.access import own_character, rows_of
from characters.models import ATTRIBUTE, RATINGS, Character, Row
from common import db, text
from common.errors import Conflict, Refused
from rolls.models import Ask, Call
from rolls.services import standings
from rolls.services.rolling import Attempt, Called, roll_rating, row_named
from rolls.terms import Terms
from rules.d2 import AttributeTest
from rules.notation import parse_score
from rules.scores import Score

MAX_CALLED = 200
MAX_OPEN = 100


class Side(NamedTuple):
    character: str
    rating: str
    pips: int = 0


def _rating_name(name: str) -> str:
    return text.clean(name, field="rating", required=True, label="The ability or attribute")


def _ask(character: Character, row: Row, terms: Terms, seen_by: str) -> Ask:
    """Only those whom a hidden roll is asked of learn that it was asked."""
    private = character.seat.key if character.seat else GMS
    return Ask(
        character=character,
        rating=row.name,
        score=row.value if row.kind == ATTRIBUTE else "",
        terms_text=orjson.dumps(terms.chosen()).decode(),
        seen_by=seen_by,
        audience=character.audience if seen_by == "table" else private,
    )


def _open(pen: Pen, call: Call, asks: list[Ask], terms: Terms, task: str) -> Call:
    """One entry for each audience among the asks."""
    if pen.campaign.calls.filter(open=True).count() >= MAX_OPEN:
        raise Refused(f"{MAX_OPEN} calls are already waiting. Cancel some first.")
    call.save()
    by_audience = defaultdict(list)
    for ask in asks:
        by_audience[ask.audience].append(ask)
    for audience, group in by_audience.items():
        facts = {
            "call": call.key,
            "contest": call.contest,
            "rating": group[0].rating,
            "terms": terms.describe(call.kind),
            "asked": [{**ask.character.named, "rating": ask.rating, "seen_by": ask.seen_by} for ask in group],
            **(group[0].character.named if len(group) == 1 else {}),
        }
        seq = pen.append("call", facts, words={"task": task}, audience=audience).seq
        for ask in group:
            ask.call, ask.seq = call, seq
    db.insert_all(asks)
    return call


def call_for(
    pen: Pen, *, characters: Sequence[str], kind: str, rating: str, terms: Terms, attempt: Attempt
) -> Call:
    pen.require(Role.GM)
    kind, rating, attempt = text.one_of(kind, RATINGS, field="kind"), _rating_name(rating), attempt.cleaned()
    if not 0 < len(characters) <= MAX_CALLED:
        raise Refused(f"Pick from 1 to {MAX_CALLED} characters.", field="character")
    called = [own_character(pen.seat, key) for key in dict.fromkeys(characters)]
    rows = [row_named(character, rows_of(character), rating, kind) for character in called]
    # With nothing else to convert toward, scores to be put in order meet on the lowest scale in sight.
    in_sight = [row.value[-1] for character, row in zip(called, rows, strict=True) if not character.hidden]
    lowest = min(in_sight, default="Z") if terms.mode == "none" and not terms.on else "Z"
    asks = []
    for character, row in zip(called, rows, strict=True):
        own, score = terms, terms.adjusted(row.rating)
        if isinstance(score, Score) and score.scale > lowest:
            own = terms._replace(on=score.toward(lowest).scale)
        own.roll_for(row.rating)  # Refuse now what could not be rolled later.
        asks.append(_ask(character, row, own, attempt.seen_by))
    return _open(pen, Call(campaign=pen.campaign, kind=kind), asks, terms, attempt.task)


def start_contest(pen: Pen, *, sides: tuple[Side, Side], on: str = "", attempt: Attempt) -> Call:
    pen.require(Role.GM)
    attempt, chosen = attempt.cleaned(), Terms.sent({"on": on})
    rivals = [own_character(pen.seat, side.character) for side in sides]
    if rivals[0] == rivals[1]:
        raise Refused("A contest needs two different characters.", field="character_2")
    rows = [
        row_named(rival, rows_of(rival), _rating_name(side.rating), ATTRIBUTE)
        for rival, side in zip(rivals, sides, strict=True)
    ]
    scores = [
        Terms(pips=side.pips).with_pips(parse_score(row.value)) for side, row in zip(sides, rows, strict=True)
    ]
    with text.about("on"):
        flipped = AttributeTest(scores[0], scores[1], chosen.on or None).flipped
    asks = []
    for n in (0, 1):
        converted = flipped[n].scale != scores[n].scale
        terms = Terms(pips=sides[n].pips, on=flipped[n].scale if converted else "")
        unseen = rivals[n].hidden or attempt.seen_by == "blind"
        if converted and rivals[1 - n].hidden and not (chosen.on or unseen):
            raise Refused(
                f"Converting {rivals[n].name}’s score would give away {rivals[1 - n].name}’s scale. "
                "Choose a scale to flip on, or make the contest blind.",
                field="on",
            )
        asks.append(_ask(rivals[n], rows[n], terms, attempt.seen_by))
    call = Call(campaign=pen.campaign, kind=ATTRIBUTE, contest=True, on=chosen.on)
    told = Terms() if any(rival.hidden for rival in rivals) else chosen
    return _open(pen, call, asks, told, attempt.task)


def row_for(ask: Ask, kind: str, rows: list[Row]) -> Row:
    if ask.score:
        return Row(key="", kind=ATTRIBUTE, name=ask.rating, value=ask.score)
    return row_named(ask.character, rows, ask.rating, kind)


def answer_call(pen: Pen, *, call: str, character: str, faces: str = "") -> Entry:
    roller = own_character(pen.seat, character)
    ask = roller.asks.filter(call__key=call).select_related("call").first()
    if ask is None or not pen.seat.sees(ask.audience):
        raise Http404("There is no such call.")
    if ask.answer is not None:
        raise Conflict(f"{roller.name} has already answered this call.")
    if not ask.call.open:
        raise Conflict("The GM has cancelled this call.")
    if faces.strip() and ask.seen_by == "blind" and not pen.seat.is_gm:
        raise Refused("This roll is blind, so the server has to make it.", field="faces")
    return _answer(pen, ask.call, [ask], faces)[0]


def answer_all(pen: Pen, *, call: str) -> None:
    """Roll for everyone who is still to roll."""
    pen.require(Role.GM)
    found = get_object_or_404(pen.campaign.calls, key=call)
    waiting = found.asks.filter(answer=None).select_related("character__seat")
    if not (found.open and waiting):
        raise Conflict("Nobody is still to roll.")
    _answer(pen, found, list(waiting))


def _answer(pen: Pen, call: Call, asks: list[Ask], faces: str = "") -> list[Entry]:
    told = {entry.seq: entry for entry in numbered(pen.campaign.pk, (ask.seq for ask in asks))}
    rolled = []
    for ask in asks:
        called = Called(ask.seq, told[ask.seq].words.get("task", ""), told[ask.seq].audience)
        sheet = [] if ask.score else rows_of(ask.character)  # The call has fixed an attribute's score.
        row, attempt = row_for(ask, call.kind, sheet), Attempt("", ask.seen_by, faces)
        rolled.append(roll_rating(pen, ask.character, row, ask.terms, attempt, called))
        db.update(ask, answer=rolled[-1].seq)
    _settle(pen, call, answered={ask.audience for ask in asks})
    return rolled


def _settle(pen: Pen, call: Call, answered: set[str]) -> None:
    waiting = set(call.asks.filter(answer=None).values_list("audience", flat=True))
    if not waiting:
        db.update(call, open=False)
    if call.contest:
        if not waiting:
            standings.settle_contest(pen, call)
    elif call.kind == ATTRIBUTE:
        # The table's order does not wait for hidden rolls, or its timing would tell of them.
        if TABLE in answered - waiting:
            standings.put_in_order(pen, call, TABLE)
        if not waiting:
            standings.put_in_order(pen, call, GMS)


def cancel_call(pen: Pen, *, call: str) -> None:
    pen.require(Role.GM)
    found = get_object_or_404(pen.campaign.calls, key=call)
    if not found.open:
        raise Conflict("This call is already over.")
    db.update(found, open=False)
    for audience, seq in dict(found.asks.filter(answer=None).values_list("audience", "seq")).items():
        pen.append("call.cancel", {"call": found.key, "asked_in": seq}, audience=audience)
