"""What a GM can do about an entry afterwards. None of it deletes or hides a roll."""

from dataclasses import replace

from campaigns.kinds import Voided
from campaigns.log import amend
from campaigns.log.format import TABLE
from campaigns.log.pen import Pen
from campaigns.log.visibility import entry_for
from campaigns.models import Campaign, Entry, Role
from characters.models import Character
from common import db, text
from common.errors import Conflict, Refused
from rolls.aiming import applying
from rolls.call_kinds import Called
from rolls.kinds import Order, Rejudged, Result, Said, Throw
from rolls.services import calls, marks, standings
from rolls.services.judgings import first_seq
from rolls.signals import roll_amended
from rules.d2 import AttributeTest
from rules.notation import Roll, parse_roll, parse_target
from rules.results import judge
from rules.twodx import EASIEST, HARDEST, AbilityRoll


def stands(entry: Entry) -> bool:
    """Whether an entry is a result that has been neither voided nor re-judged."""
    return isinstance(entry.facts, Result) and entry.voided is None and entry.rejudged is None


def may_rejudge(entry: Entry) -> bool:
    """Whether an entry is a standing roll that can be judged again.

    An opposed test, a side of a contest and plain dice have no difficulty or target to put right.
    """
    facts = entry.facts
    if not (stands(entry) and isinstance(facts, Throw)) or facts.opponent or facts.roll.startswith("sum"):
        return False
    calls_for_it = Entry.objects.filter(campaign_id=entry.campaign_id, seq=facts.call) if facts.call else ()
    return not any(call.facts_as(Called).contest for call in calls_for_it)


def may_reveal(entry: Entry) -> bool:
    """Whether the entry is a hidden result, or a hidden order that has not been voided."""
    standing_order = isinstance(entry.facts, Order) and not entry.voided
    return entry.audience != TABLE and (isinstance(entry.facts, Result) or standing_order)


def _standing_roll(pen: Pen, seq: int) -> Entry:
    """Load a roll for a GM to amend, refusing one that is already voided or re-judged."""
    pen.require(Role.GM)
    entry = entry_for(pen.seat, seq)
    if not stands(entry):
        raise Conflict("That is not a roll, or it has already been voided or re-judged.")
    return entry


def _marked_by(campaign: Campaign, entry: Entry) -> Character | None:
    """The character whose fumble marks this roll bears on: only an open roll of an ability has one."""
    if entry.audience != TABLE or entry.facts_as(Result).flipped:
        return None
    return campaign.characters.filter(key=entry.character).first()


def void_roll(pen: Pen, *, seq: int, reason: str) -> None:
    entry = _standing_roll(pen, seq)
    reason = text.clean(reason, field="reason", limit=text.LINE, required=True)
    character = _marked_by(pen.campaign, entry)
    voided = Voided(target=seq, sheet=character.key if character else "")
    is_open = entry.audience == TABLE
    db.update(entry, voided=pen.append(voided, words={"reason": reason} if is_open else None).seq)
    if not is_open:  # Anyone can download a void, so the reason goes apart, to those who saw the roll.
        pen.append(Said(), words={"text": reason}, audience=entry.audience)
    if character:
        marks.follow_correction(pen.campaign, character, entry)
    applying.take_back(pen, entry)
    if isinstance(entry.facts, Throw) and entry.facts.call:
        for contest in pen.campaign.calls.filter(open=True, contest=True, asks__answer=first_seq(entry)):
            calls.cancel_call(pen, call=contest.key)
        standings.follow_void(pen, first_seq(entry))
    _signal_if_roll(pen, entry)


def _signal_if_roll(pen: Pen, amended: Entry) -> None:
    """Send `roll_amended` if the amended roll is a character's."""
    if isinstance(amended.facts, Throw) and amended.facts.character:
        roll_amended.send(Entry, pen=pen, roll=amended)


def _as_meant(roll: Roll, meant: str) -> Roll:
    """Return the roll with the difficulty or target that was meant."""
    if isinstance(roll, AbilityRoll):
        return replace(roll, difficulty=text.whole_number(meant, field="meant", low=EASIEST, high=HARDEST))
    assert isinstance(roll, AttributeTest)
    again = AttributeTest(roll.score, parse_target(meant, (roll.against or roll.score).scale), roll.on)
    # The same coins count, even if the new target would have converted the score.
    return again if again.flipped == roll.flipped else replace(again, on=roll.flipped[0].scale)


def rejudge_roll(pen: Pen, *, seq: int, meant: str) -> Entry:
    """Judge a roll's faces again, at the difficulty or target that was meant.

    No total changes, so no order does.
    """
    entry = _standing_roll(pen, seq)
    with text.refusals_at("meant"):
        if not may_rejudge(entry):
            raise Refused(
                "Only a roll at a difficulty or a target can be re-judged. "
                "Void a contest, an opposed test or plain dice, and roll again."
            )
        before = entry.facts_as(Throw)
        result = judge(_as_meant(parse_roll(before.roll), meant), before.faces)
        if result["roll"] == before.roll:
            raise Refused("It was already judged that way.")
    roller = before.roller if isinstance(before, Rejudged) else entry.seat
    links = {"target": seq, "first": first_seq(entry), "roller": roller}
    result["impact"] = applying.impact_when_rejudged(pen, entry, result["outcome"])
    again = pen.append(Rejudged.model_validate(dict(before) | result | links), audience=entry.audience)
    db.update(entry, rejudged=again.seq)
    if character := _marked_by(pen.campaign, entry):
        marks.follow_correction(pen.campaign, character, entry)
    applying.follow_rejudging(pen, entry, again)
    _signal_if_roll(pen, again)
    return again


def reveal_roll(pen: Pen, *, seq: int) -> None:
    """Show the table a hidden roll, its other judgings, and any rolls that it reports."""
    pen.require(Role.GM)
    revealed = entry_for(pen.seat, seq)
    if not may_reveal(revealed):
        raise Conflict("That is not a hidden roll, or it is an order that has been withdrawn.")
    found = {}
    queue = [seq]
    while queue:
        entry = entry_for(pen.seat, queue.pop())
        found[entry.seq] = entry
        linked = [entry.rejudged, first_seq(entry), *standings.reported_by(entry)]
        queue += [other for other in linked if other and other not in found]
    hidden = [entry for _, entry in sorted(found.items()) if entry.audience != TABLE]
    for entry in hidden:
        amend.reveal(pen, entry=entry)
    for entry in {first_seq(entry): entry for entry in hidden}.values():
        _signal_if_roll(pen, entry)
    if isinstance(revealed.facts, Order):
        standings.follow_reveal(pen, revealed)
