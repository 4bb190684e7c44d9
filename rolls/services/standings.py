"""The entries that close a call: who won a contest, and the order of several characters' totals."""

from dataclasses import replace

from campaigns.log.format import GMS, TABLE
from campaigns.log.pen import Pen
from campaigns.log.reading import numbered
from campaigns.models import Entry
from rolls.models import Call
from rules.d2 import AttributeTest
from rules.notation import parse_roll
from rules.results import judge
from rules.scores import on_lowest_scale


def reported_by(entry: Entry) -> list[int]:
    """The seqs of the rolls that a contest or an order reports."""
    return [side["seq"] for side in entry.raw_facts.get("sides", entry.raw_facts.get("order", ()))]


def _answers(pen: Pen, call: Call) -> list[Entry]:
    seqs = [seq for seq in call.asks.values_list("answer", flat=True) if seq]
    return sorted(numbered(pen.campaign.pk, seqs), key=lambda entry: seqs.index(entry.seq))


def _is_void(pen: Pen, entry: Entry) -> bool:
    while entry.rejudged:
        [entry] = numbered(pen.campaign.pk, [entry.rejudged])
    return entry.voided is not None


def _side(entry: Entry) -> dict[str, object]:
    kept = ("character", "character_name", "rating", "flipped", "total", "by_hand")
    return {"seq": entry.seq, **{name: entry.raw_facts[name] for name in kept if name in entry.raw_facts}}


def settle_contest(pen: Pen, call: Call) -> None:
    sides = _answers(pen, call)
    first, second = (parse_roll(side.raw_facts["roll"]) for side in sides)
    assert isinstance(first, AttributeTest) and isinstance(second, AttributeTest)
    test = replace(first, against=second.score, on=call.on or None)
    facts = judge(test, [face for side in sides for face in side.raw_facts["faces"]])
    facts |= {name: sides[0].raw_facts[name] for name in ("character", "character_name", "rating")}
    facts["sides"] = list(map(_side, sides))
    if any("by_hand" in side.raw_facts for side in sides):
        facts["by_hand"] = True
    pen.append("contest", facts, audience=TABLE if all(side.audience == TABLE for side in sides) else GMS)


def put_in_order(pen: Pen, call: Call, audience: str) -> None:
    """The table's order holds the open rolls; the GMs get one of their own if any were hidden."""
    answers = [entry for entry in _answers(pen, call) if not _is_void(pen, entry)]
    in_sight = [entry for entry in answers if entry.audience == TABLE]
    listed = in_sight if audience == TABLE else answers if len(in_sight) < len(answers) else []
    if len(listed) < 2:
        return
    worth = {
        entry.seq: on_lowest_scale(entry.raw_facts["total"], entry.raw_facts["flipped"][-1])
        for entry in listed
    }
    order = [
        {**_side(entry), "place": 1 + sum(other > worth[entry.seq] for other in worth.values())}
        for entry in sorted(listed, key=lambda entry: -worth[entry.seq])
    ]
    pen.append("order", {"rating": listed[0].raw_facts["rating"], "order": order}, audience=audience)
