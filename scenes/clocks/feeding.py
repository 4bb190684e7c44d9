"""Rolls that fill a clock. These functions receive `rolls.signals`."""

from campaigns.log.format import TABLE
from campaigns.log.pen import Pen
from campaigns.models import Entry
from common import db
from rolls.kinds import Rolled
from rolls.models import Call
from rolls.services.judgings import judgings
from scenes.clocks.models import Clock, Move
from scenes.clocks.services import set_filled

# d2 has no critical, so meeting a target or beating an opponent fills one.
WORTH = {"critical": 2, "success": 1, "win": 1}


def _counts(roll: Entry, clock: Clock) -> bool:
    """Whether a roll may move the clock. A hidden roll must not move one that the table sees."""
    return clock.hidden or roll.audience == TABLE


def check_clock(pen: Pen, call: Call, **signal: object) -> None:
    """Unlinks a new call from its clock, if that is not in play.

    A call that is sent late may name a clock that has since left play.
    """
    in_play = Clock.objects.visible_to(pen.seat).during(pen.campaign.scene)
    if call.clock and not in_play.filter(key=call.clock).exists():
        db.update(call, clock="")


def follow_roll(pen: Pen, clock: str, roll: Entry, **signal: object) -> None:
    """Fills a clock by what a roll is worth. An answer fills its call's clock even once the scene is over.

    A roll that fills nothing is kept too, since it may be re-judged or revealed.
    """
    clocks = Clock.objects.filter(campaign=pen.campaign, key=clock, removed=False)
    if found := (clocks if roll.facts_as(Rolled).call else clocks.during(pen.campaign.scene)).first():
        by = WORTH.get(roll.outcome, 0) if _counts(roll, found) else 0
        move = found.moves.create(roll=roll.seq, by=by, segments=found.segments)
        set_filled(pen, found, move.filled_after(found.filled), roll.seq)


def follow_amendment(pen: Pen, roll: Entry, **signal: object) -> None:
    """Recounts a clock after one of its rolls is amended.

    Leaves the clock where it would be if the roll had always stood as it does now.
    """
    throw = judgings(pen.campaign, roll.seq)
    latest = throw[-1]
    move = Move.objects.filter(clock__campaign=pen.campaign, roll=throw[0].seq).first()
    if move is None or not _counts(latest, move.clock):
        return
    db.update(move, by=0 if latest.voided else WORTH.get(latest.outcome, 0))
    filled = 0
    for each in move.clock.moves.all():
        filled = each.filled_after(filled)
    set_filled(pen, move.clock, min(filled, move.clock.segments), move.roll)
