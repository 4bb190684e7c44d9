"""Plays a fight out with aimed rolls, as a sensible table does, until one side is down.

The order is random, and each line of opponents takes one turn. A hero heals a friend who is down if that is
likely to work, and otherwise does what brings an opponent nearest to falling. An opponent picks at random
among the heroes on its own scale, or else among any that it can hit. A critical goes again.
Nobody flees, bargains or uses a condition, so a clever table does better than these figures.
"""

import random
from functools import cache
from itertools import combinations
from statistics import mean
from typing import NamedTuple

from characters.models import RATINGS, TRACKER
from rolls.aiming.impacts import SUCCESSES
from rolls.aiming.rolling import terms_against
from rolls.terms import Terms
from rules.d2 import AttributeTest
from rules.notation import parse_rating
from rules.results import judge, throw
from rules.twodx import UNTRAINED

# A fight that lasts longer is lost.
MOST_ROUNDS = 30


class Tally(NamedTuple):
    won: float
    rounds: float
    down: float
    # The share won by each party, under its heroes' names.
    won_by: dict


class Move(NamedTuple):
    """An item aimed at someone."""

    aim: object
    toward: "Fighter"
    roll: object
    chance: float

    @property
    def progress(self):
        """The share of what the foe has left that this can be expected to take."""
        return self.chance * min(_usual_total(self.aim) / self.toward.left, 1)

    @property
    def is_on_scale(self):
        return not isinstance(self.roll, AttributeTest) or self.roll.score.scale == self.roll.against.scale


class Fighter:
    def __init__(self, sheet, *, is_hero):
        self.sheet = sheet
        self.is_hero = is_hero
        trackers = (line for line in sheet.lines if line.kind == TRACKER and line.maximum)
        self.vital = next(line for line in trackers if not line.counts_up)
        self.left = int(self.vital.value)
        self.moves = []

    def size_up(self, everyone):
        """Note each way to hurt a foe or heal a friend. An item that names a tracker is for those with it."""
        ratings = {line.name: line.value for line in self.sheet.lines if line.kind in RATINGS}
        for aim in (line.aim for line in self.sheet.lines if line.aim and line.aim.dice):
            rating = parse_rating(ratings[aim.rating]) if aim.rating in ratings else UNTRAINED
            for other in everyone:
                if aim.heals == (other.is_hero == self.is_hero) and aim.tracker in ("", other.vital.name):
                    roll = Terms.sent(terms_against(other.sheet)).roll_for(rating)
                    if chance := float(sum(roll.odds().get(outcome, 0) for outcome in SUCCESSES)):
                        self.moves.append(Move(aim, other, roll, chance))

    def choose(self, chance):
        """What to do now, or None if nothing would help."""
        cures = [move for move in self.moves if move.aim.heals and not move.toward.left and move.chance > 0.3]
        blows = [move for move in self.moves if not move.aim.heals and move.toward.left]
        if cures or not blows:
            return max(cures, key=lambda move: move.chance, default=None)
        if self.is_hero:
            return max(blows, key=lambda move: move.progress)
        return chance.choice([move for move in blows if move.is_on_scale] or blows)

    def take_turn(self, chance):
        while self.left and (move := self.choose(chance)):
            outcome = _thrown(move.roll, chance)["outcome"]
            if outcome in SUCCESSES:
                amount = max(_thrown(move.aim.roll, chance)["total"], 0)
                left = move.toward.left + (amount if move.aim.heals else -amount)
                move.toward.left = max(0, min(left, int(move.toward.vital.maximum)))
            if outcome != "critical":
                return


def _thrown(roll, chance):
    return judge(roll, throw(roll, chance.randrange))


@cache
def _usual_total(aim):
    roll = aim.roll
    return mean(judge(roll, faces)["total"] for faces in ([1] * len(roll.dice), roll.dice))


def play(party, opponents, times, chance):
    """Yield how each of several fights ends: whether it is won, its rounds, and how many heroes are down."""
    heroes = [Fighter(sheet, is_hero=True) for sheet in party]
    lines = [[Fighter(sheet, is_hero=False) for _ in range(copies)] for sheet, copies in opponents]
    foes = [foe for line in lines for foe in line]
    turns = [*([hero] for hero in heroes), *lines]
    for fighter in heroes + foes:
        fighter.size_up(heroes + foes)
    for _ in range(times):
        for fighter in heroes + foes:
            fighter.left = int(fighter.vital.value)
        chance.shuffle(turns)
        rounds = 0
        while rounds < MOST_ROUNDS and all(any(each.left for each in side) for side in (heroes, foes)):
            rounds += 1
            for fighter in (fighter for turn in turns for fighter in turn):
                fighter.take_turn(chance)
        yield not any(foe.left for foe in foes), rounds, sum(not hero.left for hero in heroes)


def tally(fight, heroes, size, *, times, seed):
    """How a fight goes for parties of this size. The `times` are shared among all such parties."""
    chance = random.Random(seed)
    parties = list(combinations(heroes, size))
    ends = {
        ", ".join(hero.name for hero in party): list(
            play(party, fight.against(size), times // len(parties), chance)
        )
        for party in parties
    }
    won, rounds, down = map(mean, zip(*(end for each in ends.values() for end in each), strict=True))
    return Tally(won, rounds, down, {party: mean(end[0] for end in each) for party, each in ends.items()})
