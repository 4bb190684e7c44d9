"""Counting up a run of the entries that the whole table sees. A tally holds facts, and never words."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from heapq import nsmallest
from typing import NamedTuple

import orjson

from campaigns.log.format import TABLE, RawFacts
from campaigns.models import Campaign
from characters.models import RATINGS
from common import db
from rules.d2 import AttributeTest, ways
from rules.notation import parse_roll

SHOWN = 5
UNLIKELY = 0.25
_PART = 1000
_BEYOND = {"success": ("critical", "for this or better"), "failure": ("fumble", "for this or worse")}
_KINDS = ("roll", "contest", "say", "call", "sheet.edit", "sheet.add", "sheet.remove", "sheet.award")
_ENTRIES = (
    "SELECT seq, seat, voided, rejudged, facts_text FROM campaigns_entry WHERE campaign_id = %s AND seq "
)
_AMENDED = "SELECT " + ", ".join(
    f"(SELECT max(seq) FROM campaigns_entry WHERE campaign_id = %s AND kind = '{kind}')"
    for kind in ("void", "rejudge", "reveal")
)


class Chance(NamedTuple):
    rough: float  # First, because fractions are slow to compare.
    exact: Fraction
    of: str  # What else it includes, if anything.


class Change(NamedTuple):
    """A rating's first and last value, either of which may be empty; or with no rating, advances awarded."""

    character: str
    rating: str = ""
    before: str = ""
    after: str = ""
    awarded: int = 0


@dataclass
class Tally:
    rolls: Counter[str] = field(default_factory=Counter)  # By seat, with 0 for one that only spoke or edited.
    characters: dict[tuple[str, str], str] = field(default_factory=dict)  # Names, by seat and character.
    outcomes: Counter[str] = field(default_factory=Counter)
    by_hand: int = 0
    extremes: dict[str, list[int]] = field(default_factory=lambda: {"critical": [], "fumble": []})
    unlikely: list[tuple[Chance, int]] = field(default_factory=list)
    changes: dict[tuple[str, str], Change] = field(default_factory=dict)  # By character and row.

    def change(self, key: tuple[str, str], change: Change) -> None:
        if earlier := self.changes.get(key):
            change = change._replace(before=earlier.before, awarded=earlier.awarded + change.awarded)
        self.changes[key] = change

    def add(self, later: "Tally") -> None:
        self.rolls.update(later.rolls)
        self.characters |= later.characters
        self.outcomes.update(later.outcomes)
        self.by_hand += later.by_hand
        self.extremes = {name: (seqs + later.extremes[name])[:SHOWN] for name, seqs in self.extremes.items()}
        self.unlikely = nsmallest(SHOWN, self.unlikely + later.unlikely)
        for key, change in later.changes.items():
            self.change(key, change)


def tally(campaign: Campaign, first: int, last: int) -> Tally:
    [amended] = db.run(_AMENDED, *[campaign.pk] * 3)
    whole = Tally()
    for start in range(first, last + 1, _PART):
        whole.add(_part(campaign.pk, start, min(start + _PART - 1, last), (campaign.key, *amended)))
    return whole


# Only a void, a re-judging or a reveal changes what a part adds up to, so the newest of each is in the key.
@lru_cache(maxsize=256)
def _part(campaign_id: int, first: int, last: int, version: tuple[object, ...]) -> Tally:
    part = Tally()
    for seq, seat, facts in _standing(campaign_id, first, last):
        part.rolls[seat] += (
            "faces" in facts and "sides" not in facts
        )  # Each side of a contest is its own roll.
        if "faces" in facts:
            _count_roll(part, seq, seat, facts)
        elif facts["kind"].startswith("sheet."):
            _count_change(part, facts)
    # Trimmed by adding it to nothing.
    trimmed = Tally()
    trimmed.add(part)
    return trimmed


def _standing(campaign_id: int, first: int, last: int) -> Iterator[tuple[int, str, RawFacts]]:
    """A re-judged roll stays in its own game session and with its own seat, as it was last judged."""
    sql = (
        f"{_ENTRIES} BETWEEN %s AND %s AND audience = %s AND kind || '' IN ({db.places(_KINDS)}) ORDER BY seq"
    )
    for seq, seat, voided, rejudged, facts in db.run(sql, campaign_id, first, last, TABLE, *_KINDS):
        while rejudged:
            [(seq, _, voided, rejudged, facts)] = db.run(f"{_ENTRIES} = %s", campaign_id, rejudged)
        if not voided:
            yield seq, seat, orjson.loads(facts)


def _count_roll(part: Tally, seq: int, seat: str, facts: RawFacts) -> None:
    outcome = facts["outcome"]
    if "sides" not in facts:
        part.by_hand += "by_hand" in facts
        if "character" in facts:
            part.characters[seat, facts["character"]] = facts["character_name"]
    if outcome in part.extremes:
        part.outcomes[outcome] += 1
        part.extremes[outcome].append(seq)
    chance = _chance(facts["roll"], outcome or facts["total"])
    if chance and chance.rough <= UNLIKELY:
        part.unlikely.append((chance, seq))


def _count_change(part: Tally, facts: RawFacts) -> None:
    key, name = (facts["character"], facts.get("row", "")), facts["character_name"]
    if facts["kind"] == "sheet.award":
        part.change(key, Change(name, awarded=facts["after"] - facts["before"]))
    elif facts["row_kind"] in RATINGS and facts.get("field", "value") == "value":
        # An edit logs values; adding or removing logs the whole row.
        ends = (facts.get(end, "") for end in ("before", "after"))
        before, after = (end if isinstance(end, str) else end["value"] for end in ends)
        part.change(key, Change(name, facts["rating"], before, after))


@lru_cache(maxsize=4096)
def _chance(notation: str, result: str | int) -> Chance | None:
    """Of an outcome or a d2 total at least this extreme. Plain dice have none."""
    roll = parse_roll(notation)
    if isinstance(result, str):
        odds = roll.odds()
        # A plain success can be rarer than a critical one, but it is no more of a surprise.
        beyond, of = _BEYOND.get(result, ("", "")) if "critical" in odds else ("", "")
        exact = odds[result] + odds.get(beyond, 0)
    elif isinstance(roll, AttributeTest):
        coins, heads = roll.flipped[0].coins, result - roll.flipped[0].added
        exact = Fraction(sum(ways(coins)[: min(heads, coins - heads) + 1]), 2**coins)
        of = f"for this total or {'higher' if 2 * heads > coins else 'lower'}"
    else:
        return None
    return Chance(float(exact), exact, of)
