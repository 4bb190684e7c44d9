"""The entries that close a call: who won a contest, and the order of several characters' totals.

They are corrected from the log alone, since a campaign that has been moved keeps none of its finished calls.
"""

from collections.abc import Sequence
from dataclasses import replace

from django.db.models import Q

from campaigns.kinds import Voided
from campaigns.log.columns import among_others
from campaigns.log.format import GMS, TABLE
from campaigns.log.pen import Pen
from campaigns.models import Entry
from common import db
from rolls.kinds import Contest, Order, OrderWithdrawn, Placed, Rolled, Side
from rolls.services.judgings import is_void
from rules.d2 import AttributeTest
from rules.notation import parse_roll
from rules.results import judge
from rules.scores import on_lowest_scale


def reported_by(entry: Entry) -> list[int]:
    """The seqs of the rolls that a contest or an order reports."""
    if isinstance(entry.facts, Contest):
        return [side.seq for side in entry.facts.sides]
    return [side.seq for side in entry.facts.order] if isinstance(entry.facts, Order) else []


def in_sequence(pen: Pen, seqs: Sequence[int]) -> list[Entry]:
    """These entries, in the sequence given."""
    found = {entry.seq: entry for entry in pen.campaign.entries.filter(seq__in=seqs)}
    return [found[seq] for seq in seqs]


def _reporting(pen: Pen, kind: type[Contest | Order], seqs: Sequence[int]) -> list[Entry]:
    """The standing contests or orders that report any of these rolls."""
    later = pen.campaign.entries.filter(kind=kind.kind, seq__gt=min(seqs), voided=None)
    rollers = pen.campaign.entries.filter(seq__in=seqs).values_list("character", flat=True)
    with_them = Q(*(Q(others__contains=among_others(key)) for key in rollers), _connector=Q.OR)
    return [entry for entry in later.filter(with_them).order_by("seq") if {*reported_by(entry)} & {*seqs}]


def _side(roll: Entry) -> Side:
    """A logged roll as a `Side`, to be compared with others."""
    return Side.model_validate(dict(roll.facts_as(Rolled), seq=roll.seq))


def settle_contest(pen: Pen, rolls: list[Entry], on: str) -> None:
    """Judge two rolls against each other, and log the result: for the table if both were open."""
    first, second = (roll.facts_as(Rolled) for roll in rolls)
    test = parse_roll(first.roll)
    opposing = parse_roll(second.roll)
    assert isinstance(test, AttributeTest)
    assert isinstance(opposing, AttributeTest)
    contest = Contest(
        **judge(replace(test, against=opposing.score, on=on or None), first.faces + second.faces),
        character=first.character,
        character_name=first.character_name,
        rating=first.rating,
        by_hand=first.by_hand or second.by_hand,
        sides=[_side(roll) for roll in rolls],
    )
    pen.append(contest, audience=TABLE if all(roll.audience == TABLE for roll in rolls) else GMS)


def put_in_order(pen: Pen, rolls: list[Entry], audience: str) -> None:
    """Log these rolls ranked by total, in place of this audience's earlier order.

    Nothing is logged for fewer than two standing rolls, or if an order that they can read has them all.
    """
    sides = [_side(roll) for roll in rolls if not is_void(pen.campaign, roll)]
    if len(sides) < 2:
        return
    worth = {side.seq: on_lowest_scale(side.total, side.flipped[-1]) for side in sides}
    readable = [order for order in _reporting(pen, Order, list(worth)) if order.audience in (TABLE, audience)]
    if any(set(reported_by(order)) >= set(worth) for order in readable):
        return
    for order in readable:
        if order.audience == audience:
            _withdraw(pen, order)
    placed = [
        Placed(**dict(side), place=1 + sum(other > worth[side.seq] for other in worth.values()))
        for side in sorted(sides, key=lambda side: -worth[side.seq])
    ]
    pen.append(Order(rating=sides[0].rating, order=placed), audience=audience)


def _withdraw(pen: Pen, order: Entry) -> None:
    """Log that an order is withdrawn, and mark it as voided."""
    db.update(order, voided=pen.append(OrderWithdrawn(target=order.seq), audience=order.audience).seq)


def follow_void(pen: Pen, roll: int) -> None:
    """Void the contests that report a voided roll, and log its orders again without it."""
    for contest in _reporting(pen, Contest, [roll]):
        db.update(contest, voided=pen.append(Voided(target=contest.seq)).seq)
    # The table's comes first, since it may now serve the GMs too.
    for order in sorted(_reporting(pen, Order, [roll]), key=lambda order: order.audience != TABLE):
        _withdraw(pen, order)
        put_in_order(pen, in_sequence(pen, reported_by(order)), order.audience)


def follow_reveal(pen: Pen, whole: Entry) -> None:
    """Withdraw the table's order, now that the GMs' whole order has been revealed."""
    for order in _reporting(pen, Order, reported_by(whole)):
        if order.seq != whole.seq:
            _withdraw(pen, order)
