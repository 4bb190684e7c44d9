"""Counting up a run of the entries that the whole table sees. A tally holds facts, and never words."""

from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from heapq import nsmallest
from typing import NamedTuple

from django.db.models import Max, Q

from campaigns.kinds import Revealed, Voided
from campaigns.log.format import TABLE
from campaigns.models import Campaign, Entry, Role
from characters.kinds import AboutSheet
from history.advancement import Change, changes_in
from history.luck.counts import Vector, success_of
from history.standing import standing
from rolls.cards.sentences import thrower
from rolls.kinds import Contest, Rejudged, Result, Throw
from rules.d2 import AttributeTest, ways
from rules.notation import parse_roll

UNLIKELY = 0.25
# What a recap counts, and so what its links to the history ask for.
STANDING = Q(audience=TABLE, voided=None, rejudged=None)
_KEPT = 8
_PART = 1000
_BEYOND = {"success": "critical", "failure": "fumble"}


class Chance(NamedTuple):
    rough: float  # First, because fractions are slow to compare.
    exact: Fraction


@dataclass
class Tally:
    """What a recap counts in a run of entries."""

    rolls: int = 0
    by_hand: int = 0
    outcomes: Counter[str] = field(default_factory=Counter)
    # The trial of succeeding, for each roll that was not entered by hand.
    successes: list[Vector] = field(default_factory=list)
    # The keys of the party's characters and seats that rolled or posted, in order.
    played: dict[str, None] = field(default_factory=dict)
    # The chance and seq of the players' rarest rolls of each sort.
    rarest: dict[str, list[tuple[Chance, int]]] = field(
        default_factory=lambda: {"critical": [], "fumble": [], "unlikely": [], "with a task": []}
    )
    changes: list[Change] = field(default_factory=list)

    def add(self, later: "Tally") -> None:
        """Add a later tally to this one, and trim the lists of rolls."""
        self.rolls += later.rolls
        self.by_hand += later.by_hand
        self.outcomes.update(later.outcomes)
        self.successes += later.successes
        self.played |= later.played
        self.rarest = {why: nsmallest(_KEPT, rolls + later.rarest[why]) for why, rolls in self.rarest.items()}
        self.changes += later.changes


def party_keys(campaign: Campaign) -> frozenset[str]:
    """The keys of the players' characters, and of their seats."""
    characters = campaign.characters.exclude(seat=None).values_list("key", flat=True)
    return frozenset(characters.union(campaign.seats.exclude(role=Role.GM).values_list("key", flat=True)))


def is_own(entry: Entry, party: frozenset[str]) -> bool:
    """Whether a roll is the players' and not their opponents'."""
    facts = entry.facts_as(Result)
    if isinstance(facts, Contest):
        return any(side.character in party for side in facts.sides)
    return (facts.character or thrower(entry)) in party


def tally(campaign: Campaign, first: int, last: int, party: frozenset[str]) -> Tally:
    """Count the open entries from `first` to `last`."""
    amendments = campaign.entries.filter(kind__in=(Voided.kind, Rejudged.kind, Revealed.kind))
    version = (campaign.key, amendments.aggregate(newest=Max("seq"))["newest"])
    whole = Tally()
    for start in range(first, last + 1, _PART):
        whole.add(_part(campaign.pk, start, min(start + _PART - 1, last), party, version))
    return whole


# Only a void, a re-judging or a reveal changes what a part adds up to, so the newest of them is in the key.
@lru_cache(maxsize=128)  # Counting a session again would add two thirds to its recap.
def _part(campaign_id: int, first: int, last: int, party: frozenset[str], version: object) -> Tally:
    """Count one batch of entries. `version` is only for the cache's key."""
    part = Tally()
    for entry in standing(Entry.objects.filter(campaign_id=campaign_id, audience=TABLE), first, last):
        facts = entry.facts
        if isinstance(facts, Result):
            _count_roll(part, facts)
            if is_own(entry, party):
                _keep_if_rare(part, entry, facts)
        if isinstance(facts, AboutSheet):
            part.changes += changes_in(facts)
        elif facts.play or isinstance(facts, Result):
            who = getattr(facts, "character", "") or thrower(entry)
            if who in party and who not in part.played:
                part.played[who] = None
                part.changes.append(Change("played", who, getattr(facts, "character_name", "")))
    trimmed = Tally()
    trimmed.add(part)
    return trimmed


def _count_roll(part: Tally, facts: Result) -> None:
    """Add a result to the tally."""
    if not isinstance(facts, Contest):  # Each side of a contest is its own roll.
        part.rolls += 1
        part.by_hand += facts.by_hand
    if facts.outcome:
        part.outcomes[facts.outcome] += 1
        if not facts.by_hand:
            part.successes.append(success_of(facts.roll, facts.outcome))


def _keep_if_rare(part: Tally, entry: Entry, facts: Result) -> None:
    """Note a roll if it was a critical, a fumble or unlikely, or may say what it was for."""
    if isinstance(facts, Throw) and facts.call and not facts.outcome:
        return  # It is only a part of a contest or an order.
    if chance := _chance(facts.roll, facts.outcome or facts.total or 0):
        if facts.outcome in ("critical", "fumble"):
            part.rarest[facts.outcome].append((chance, entry.seq))
        if chance.rough <= UNLIKELY:
            part.rarest["unlikely"].append((chance, entry.seq))
        if entry.search or facts.parent() or getattr(facts, "post", None):
            part.rarest["with a task"].append((chance, entry.seq))


def _chance(notation: str, result: str | int) -> Chance | None:
    """Return the chance of an outcome or a d2 total at least this extreme. Plain dice have none."""
    roll = parse_roll(notation)
    if isinstance(result, str):
        odds = roll.odds()
        # A plain success can be rarer than a critical one, but it is no more of a surprise.
        exact = odds[result] + odds.get(_BEYOND.get(result, ""), 0)
    elif isinstance(roll, AttributeTest):
        coins = roll.flipped[0].coins
        heads = result - roll.flipped[0].added
        exact = Fraction(sum(ways(coins)[: min(heads, coins - heads) + 1]), 2**coins)
    else:
        return None
    return Chance(float(exact), exact)
