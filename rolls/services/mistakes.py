"""What a GM can do about an entry afterwards. None of it deletes or hides a roll."""

from dataclasses import replace

from campaigns.log import amend
from campaigns.log.format import ROLLS, TABLE
from campaigns.log.pen import Pen
from campaigns.log.visibility import entry_for
from campaigns.models import Entry, Role
from common import db, text
from common.errors import Conflict, Refused
from rolls.models import Mark
from rolls.services import calls, marks, standings
from rules.d2 import AttributeTest
from rules.notation import Roll, parse_roll, parse_target
from rules.plain import PlainRoll
from rules.results import FIELDS, faces_of, judge
from rules.scores import Score
from rules.twodx import AbilityRoll


def stands(entry: Entry) -> bool:
    return entry.kind in ROLLS and entry.voided is None and entry.rejudged is None


def may_rejudge(entry: Entry) -> bool:
    return (
        stands(entry) and "opponent" not in entry.raw_facts and not entry.raw_facts["roll"].startswith("sum")
    )


def may_reveal(entry: Entry) -> bool:
    return entry.audience != TABLE and entry.kind in (*ROLLS, "order")


def _standing_roll(pen: Pen, seq: int) -> Entry:
    pen.require(Role.GM)
    entry = entry_for(pen.seat, seq)
    if not stands(entry):
        raise Conflict("That is not a roll, or it has already been voided or re-judged.")
    Mark.objects.filter(character__campaign=pen.campaign, seq=seq).delete()
    return entry


def void_roll(pen: Pen, *, seq: int, reason: str) -> None:
    entry = _standing_roll(pen, seq)
    reason = text.clean(reason, field="reason", limit=text.LINE, required=True)
    db.update(entry, voided=pen.append("void", {"target": seq}, words={"reason": reason}).seq)
    _void_its_contest(pen, entry)


def _void_its_contest(pen: Pen, side: Entry) -> None:
    """A contest cannot stand, or go on, with one side void."""
    if (
        "call" not in side.raw_facts
        or not pen.campaign.entries.get(seq=side.raw_facts["call"]).raw_facts["contest"]
    ):
        return
    answer = side.raw_facts.get("first", side.seq)
    for call in pen.campaign.calls.filter(open=True, asks__answer=answer):
        calls.cancel_call(pen, call=call.key)
    later = pen.campaign.entries.filter(kind="contest", seq__gt=answer, voided=None)
    for contest in later.filter(facts_text__contains=f'{{"seq":{answer},'):
        db.update(contest, voided=pen.append("void", {"target": contest.seq}).seq)


def _as_meant(roll: Roll, meant: str) -> Roll:
    if isinstance(roll, AbilityRoll):
        return replace(roll, difficulty=text.whole_number(meant, field="meant", low=1, high=4))
    if isinstance(roll, PlainRoll) or isinstance(roll.against, Score):
        raise Refused("Only a roll at a difficulty or a target can be re-judged.")
    again = AttributeTest(roll.score, parse_target(meant, (roll.against or roll.score).scale), roll.on)
    # The same coins count, even if the new target would have converted the score.
    return again if again.flipped == roll.flipped else replace(again, on=roll.flipped[0].scale)


def rejudge_roll(pen: Pen, *, seq: int, meant: str) -> Entry:
    """The same faces, at the difficulty or target that was meant."""
    entry = _standing_roll(pen, seq)
    with text.about("meant"):
        result = judge(_as_meant(parse_roll(entry.raw_facts["roll"]), meant), faces_of(entry.raw_facts))
        if result["roll"] == entry.raw_facts["roll"]:
            raise Refused("It was already judged that way.")
    kept = {
        name: value
        for name, value in entry.raw_facts.items()
        if name not in ("kind", "audience", "salt", *FIELDS)
    }
    rolled = {"first": entry.raw_facts.get("first", seq), "roller": entry.raw_facts.get("roller", entry.seat)}
    again = pen.append("rejudge", {**kept, **result, **rolled, "target": seq}, audience=entry.audience)
    db.update(entry, rejudged=again.seq)
    if character := pen.campaign.characters.filter(key=entry.character).first():
        named_in = pen.campaign.entries.get(seq=kept.get("call", rolled["first"]))
        marks.leave(pen.campaign, character, again, named_in=named_in)
    return again


def reveal_roll(pen: Pen, *, seq: int) -> None:
    """With it go its other judgings, and the rolls that a contest or an order reports."""
    pen.require(Role.GM)
    entry = entry_for(pen.seat, seq)
    if not may_reveal(entry):
        raise Conflict("That is not a hidden roll.")
    found, queue = {}, [seq]
    while queue:
        entry = entry_for(pen.seat, queue.pop())
        found[entry.seq] = entry
        linked = (entry.rejudged, entry.raw_facts.get("target"), *standings.reported_by(entry))
        queue += [n for n in linked if n and n not in found]
    for _, entry in sorted(found.items()):
        if entry.audience != TABLE:
            amend.reveal(pen, entry=entry)


def strike_words(pen: Pen, *, seq: int) -> None:
    """A hidden call tells each player in an entry of their own, and all of those are struck."""
    entry = entry_for(pen.seat, seq)
    amend.strike(pen, entry=entry)
    if entry.kind == "call":
        near = pen.campaign.entries.filter(seq__range=(seq - calls.MAX_CALLED, seq + calls.MAX_CALLED))
        for other in near.filter(kind="call", struck=None).order_by("seq"):
            if other.raw_facts["call"] == entry.raw_facts["call"]:
                amend.erase_words(pen, entry=other)
