"""Checking facts against the rules, and against the earlier entries that they report."""

from collections.abc import Callable
from typing import Any

import orjson

from campaigns.log.format import RawFacts
from rules.errors import RulesError
from rules.notation import parse_roll
from rules.results import FIELDS, faces_of, judge
from rules.scores import on_lowest_scale
from rules.twodx import AbilityRoll

# The facts of an earlier entry, or None if it is sealed.
Earlier = Callable[[Any], RawFacts | None]

_WHO = ("character", "character_name", "rating")
_OF_THE_ROLLER = (*_WHO, "by_hand")
_SUCCESSES = ("critical", "success", "win")
_OF_A_SIDE = (*_OF_THE_ROLLER, "flipped", "total")

# Results that have been judged right. A long log repeats the same few thousand.
_right: set[bytes] = set()
_MOST_KEPT = 30_000
_LONGEST_KEPT = 200


class Wrong(Exception):
    """A fault in an entry's facts. The message continues "Entry #n …"."""


def check_result(facts: RawFacts) -> None:
    """Raise `Wrong` unless a roll's result follows from its faces. Right ones are cached."""
    get = facts.get
    faces = facts["faces"]
    flipped = get("flipped")
    opponent = get("opponent")
    if flipped:  # The order of coins changes nothing.
        faces = sorted(faces)
        if opponent:
            opponent = {**opponent, "faces": sorted(opponent["faces"])}
    # As JSON, because Python takes true and 1.0 for 1.
    claim = orjson.dumps((facts["roll"], faces, facts["outcome"], flipped, get("total"), opponent))
    if claim not in _right:
        _judge(facts)
        if len(_right) >= _MOST_KEPT:
            _right.clear()
        if len(claim) <= _LONGEST_KEPT:
            _right.add(bytes(memoryview(claim)))  # A copy, without the 4 kB that orjson leaves spare.


def check_impact(facts: RawFacts) -> None:
    """Raise `Wrong` unless a roll with an impact is a success, and its total follows from its faces."""
    impact = facts["impact"]
    if facts["outcome"] not in _SUCCESSES:
        raise Wrong("has an impact, although it is no success")
    if not impact.get("condition"):
        check_result({**impact, "outcome": None})


def _judge(facts: RawFacts) -> None:
    """Judge a logged roll again from its faces, and raise `Wrong` if the logged result differs."""
    try:
        result = judge(parse_roll(facts["roll"]), [int(face) for face in faces_of(dict(facts))])
    except RulesError as error:
        # The error may quote the file, whose control codes must not reach a terminal.
        why = "".join(filter(str.isprintable, str(error))).rstrip(".")
        raise Wrong(f"holds a roll that the rules do not allow: {why}") from None
    for name in FIELDS:
        if _exact(facts.get(name)) != _exact(result.get(name)):
            raise Wrong(f"does not follow from its faces: by the rules, its “{name}” is wrong")


def _exact(value: object) -> bytes:
    """A value as canonical JSON, so that 1, 1.0 and true compare as different."""
    return orjson.dumps(value, option=orjson.OPT_SORT_KEYS)


def _same(one: RawFacts, other: RawFacts, names: tuple[str, ...]) -> bool:
    """Whether two entries' facts agree in all the named fields."""
    return all(one.get(name) == other.get(name) for name in names)


def _dice(facts: RawFacts) -> object:
    """What was thrown: a 2dX roll's ability, or the score that a d2 test flipped."""
    roll = parse_roll(facts["roll"])
    return roll.ability if isinstance(roll, AbilityRoll) else facts.get("flipped")


def check_rejudging(facts: RawFacts, earlier: Earlier) -> None:
    """Raise `Wrong` unless a re-judging keeps the dice, faces and roller of its target."""
    first = earlier(facts["target"])
    if first is not None and not (
        first["kind"] in ("roll", "rejudge")
        and _same(facts, first, ("faces", "total", "opponent", "toward", "aim", *_OF_THE_ROLLER))
        and ("impact" not in facts or first.get("impact", facts["impact"]) == facts["impact"])
        and _dice(facts) == _dice(first)
        and facts["first"] == first.get("first", facts["target"])
    ):
        raise Wrong(f"re-judges #{facts['target']}, but does not have that roll’s dice, faces and roller")


def _roll_of(side: RawFacts, earlier: Earlier) -> RawFacts | None:
    """Return the roll that a side reports, or None if it is sealed. Raise `Wrong` if they differ."""
    roll = earlier(side["seq"])
    if roll is not None and not (roll["kind"] == "roll" and _same(side, roll, _OF_A_SIDE)):
        raise Wrong(f"reports #{side['seq']} differently from how it was rolled")
    return roll


def check_contest(facts: RawFacts, earlier: Earlier) -> None:
    """Raise `Wrong` unless a contest agrees with the two rolls that it compares."""
    sides = facts["sides"]
    for side, judged in zip(sides, (facts, facts["opponent"]), strict=True):
        roll = _roll_of(side, earlier)
        if not _same(side, judged, ("flipped", "total")) or (roll and roll["faces"] != judged["faces"]):
            raise Wrong(f"judges other coins than those of #{side['seq']}")
    by_hand = any("by_hand" in side for side in sides)
    if not _same(facts, sides[0], _WHO) or ("by_hand" in facts) != by_hand:
        raise Wrong("differs from its sides on who rolled, or on whether coins were entered by hand")


def check_order(facts: RawFacts, earlier: Earlier) -> None:
    """Raise `Wrong` unless an order ranks its rolls from the highest total down, with ties level."""
    above = None
    place = 0
    for position, side in enumerate(facts["order"], 1):
        _roll_of(side, earlier)
        worth = on_lowest_scale(side["total"], side["flipped"][-1]) if type(side["total"]) is int else None
        place = place if worth == above else position
        if worth is None or side["place"] != place or (above is not None and worth > above):
            raise Wrong("puts its totals in the wrong order")
        above = worth
