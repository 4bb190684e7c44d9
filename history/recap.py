"""A game session's recap. It is the same for every reader, made only of what the whole table may see."""

from typing import NamedTuple

from campaigns.access import names
from campaigns.log.kinds import Names, name_of
from campaigns.models import Campaign, GameSession
from characters.models import Character
from history.advancement import advancement
from history.attendance import met_in, scenes_in
from history.luck.chance import Trial
from history.moments import Moment, moments_in
from history.outcomes import Filled, Learnt, filled_in, learnt_in
from history.tally import Tally, party_keys, tally
from world.threads.models import Thread
from world.threads.news import threads_between

# The longest that any of its lists may be.
MOST_LISTED = 12
_OUTCOMES = {
    "critical": ("critical", "criticals"),
    "success": ("success", "successes"),
    "win": ("win", "wins"),
    "tie": ("tie", "ties"),
    "lose": ("loss", "losses"),
    "failure": ("failure", "failures"),
    "fumble": ("fumble", "fumbles"),
}


class Luck(NamedTuple):
    """How a session's rolls went."""

    rolls: int
    by_hand: int
    outcomes: dict[str, int]
    # Of the rolls that were not entered by hand.
    success: Trial

    @property
    def verdict(self) -> str:
        """How the successes compare with their odds, if there were enough rolls to say."""
        if not self.success.enough:
            return ""
        luck = {"within": "ordinary", "above": "good", "below": "bad"}[self.success.side]
        return f"with {luck} luck"

    @property
    def shares(self) -> dict[str, float]:
        return {name: count / sum(self.outcomes.values()) for name, count in self.outcomes.items()}

    @property
    def counts(self) -> dict[str, str]:
        """Each outcome that came up, as in "3 successes"."""
        return {name: f"{count:,} {_OUTCOMES[name][count > 1]}" for name, count in self.outcomes.items()}


class Recap(NamedTuple):
    session: GameSession
    players: list[str]
    # Titles by key.
    scenes: dict[str, str]
    moments: list[Moment]
    met: list[Character]
    learnt: list[Learnt]
    clocks: list[Filled]
    gains: list[tuple[Character, str]]
    threads: list[Thread]
    luck: Luck


def recap_of(campaign: Campaign, session: GameSession) -> Recap:
    """Gather the recap of a session that has been `dated`."""
    first = session.first
    last = session.last or campaign.seq
    counts = tally(campaign, first, last, party_keys(campaign))
    known = names(campaign.pk)
    theirs = campaign.characters.exclude(seat=None).select_related("seat")
    party = {each.key: each for each in theirs.only("campaign", "key", "name", "seat__key", "portrait_key")}
    outcomes = {name: counts.outcomes[name] for name in _OUTCOMES if counts.outcomes[name]}
    changes = [change for change in counts.changes if change.character in party]
    return Recap(
        session=session,
        players=_players(counts, party, known),
        scenes=scenes_in(campaign, [session])[session.number],
        moments=moments_in(campaign, first, last, counts, known),
        met=met_in(campaign, [session])[session.number],
        learnt=learnt_in(campaign, first, last),
        clocks=filled_in(campaign, first, last),
        gains=[(party[key], line) for key, line in advancement(changes)],
        threads=threads_between(campaign, first, last),
        luck=Luck(counts.rolls, counts.by_hand, outcomes, Trial.of(*counts.successes)),
    )


def _players(counts: Tally, party: dict[str, Character], known: Names) -> list[str]:
    """Name the players' characters who rolled or spoke, and any player who did so only as themselves."""
    played = [party[key] for key in counts.played if key in party]
    in_character = {character.seat.key for character in played if character.seat}
    others = [key for key in counts.played if key in known and key not in in_character]
    return [*(character.name for character in played), *(name_of(key, known) for key in others)]
