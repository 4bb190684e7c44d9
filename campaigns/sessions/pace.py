"""The rule that finds game sessions. It hears a log one entry at a time, and knows no database.

A *sitting* is play with no long quiet in it. A brisk one is an *evening*, and is a session of its own.
Slower sittings add up to a chapter, which lasts until the next scene or evening.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from campaigns.kinds import SessionEnded, SessionStarted
from campaigns.log.kinds import Facts, Play

_HOUR = 60 * 60
PAUSE = 45 * 60
QUIET = 4 * _HOUR
# Play that is spread round the world may never go quiet, so past this length a pause ends a sitting.
LONGEST_SITTING = 12 * _HOUR
ABANDONED = 6 * 24 * _HOUR
# A sitting is an evening once play with no pause in it reaches this heat.
BRISK = 18
_HEAT = {Play.TALK: 0, Play.MOVE: 1, Play.SCENE: 1, Play.ROLL: 3}
# Fewer moves than this, such as a roll to try the dice, give way to the session that follows.
FEW = 3
_MOVES = {Play.TALK: 0, Play.MOVE: 1, Play.ROLL: 1, Play.SCENE: FEW}


class Span(NamedTuple):
    """The first and last seq of a session that has ended."""

    first: int
    last: int


def seconds(at: str) -> float:
    """A time of the log, in seconds since the epoch."""
    return datetime.fromisoformat(at).timestamp()


@dataclass
class Pace:
    """What must be remembered of the play so far."""

    # Where the session that was found, and is still open, begins. 0 if there is none.
    first: int = 0
    # Whether a session that a GM started is open. Nothing is looked for meanwhile.
    by_hand: bool = False
    is_evening: bool = False
    # The open session's moves, before this sitting and in it.
    earlier_moves: int = 0
    moves: int = 0
    # The seq and time at which the latest sitting began, and the time of its latest play.
    sitting: int = 0
    sat: float = 0
    played: float = 0
    heat: int = 0

    @property
    def sitting_ends(self) -> float:
        """The time at which the latest sitting ends, unless someone plays before it."""
        return self.played + (QUIET if self.played - self.sat < LONGEST_SITTING else PAUSE)

    @property
    def is_only_talk(self) -> bool:
        return bool(self.first) and not self.earlier_moves + self.moves

    def has_ended(self, now: float) -> bool:
        """Whether the clock says that the open session is over. Talk alone waits for play to replace it."""
        if not self.first or self.is_only_talk:
            return False
        return now >= (self.sitting_ends if self.is_evening else self.played + ABANDONED)

    def hear(self, seq: int, now: float, facts: Facts | None) -> Span | None:
        """Take in the next entry, and return the session that it ends, if any.

        A hidden entry has no `facts`. It can only confirm an end that the clock had already made.
        """
        ended = self._end(seq - 1) if self.has_ended(now) else None
        if isinstance(facts, SessionStarted):
            ended = ended or self.give_way(seq)
            self.by_hand = True
        elif isinstance(facts, SessionEnded):
            ended = ended or self._end(seq)
            self.by_hand = False
            self.sat = now
            self.played = now
        elif facts and (play := facts.as_play()) and not self.by_hand:
            ended = self._play(seq, now, play) or ended
        return ended

    def give_way(self, seq: int) -> Span | None:
        """End the open session before `seq`, or forget it if it has only a few moves."""
        ended = self._end(seq - 1)
        return ended if self.earlier_moves + self.moves >= FEW else None

    def settle(self, first: int) -> None:
        """Keep the open session as beginning at `first`, since a GM has named or changed it."""
        if first != self.first:
            self.first = first
            self.sitting = first
        self.moves += FEW
        self.earlier_moves += FEW

    def _end(self, last: int) -> Span | None:
        """End the open session, if there is one."""
        ended = Span(self.first, last) if self.first else None
        self.first = 0
        return ended

    def _play(self, seq: int, now: float, play: Play) -> Span | None:
        """Take in a roll, a post or a scene, and return the chapter that it ends, if any."""
        is_same_sitting = now < self.sitting_ends
        if not self.first and is_same_sitting and play is Play.TALK:
            return None  # Goodbyes after a GM has ended the session.
        if not self.first or (self.is_only_talk and not is_same_sitting):
            self._begin(seq, now)
        elif not is_same_sitting:
            self._sit_down(seq, now)
        self.heat = _HEAT[play] + (self.heat if now - self.played < PAUSE else 0)
        self.played = now
        self.is_evening = self.is_evening or self.heat >= BRISK
        ended = None
        if self.first < self.sitting:
            has_a_chapter = self.earlier_moves >= FEW
            if self.is_evening:
                ended = Span(self.first, self.sitting - 1) if has_a_chapter else None
                self.first = self.sitting
                self.earlier_moves = 0
            elif play is Play.SCENE and has_a_chapter:
                ended = Span(self.first, seq - 1)
                self._begin(seq, now)
        self.moves += _MOVES[play]
        return ended

    def _sit_down(self, seq: int, now: float) -> None:
        """Start a sitting in the open session."""
        self.earlier_moves += self.moves
        self.moves = 0
        self.sitting = seq
        self.sat = now
        self.heat = 0

    def _begin(self, seq: int, now: float) -> None:
        """Start a session with a new sitting."""
        self._sit_down(seq, now)
        self.first = seq
        self.is_evening = False
        self.earlier_moves = 0
