"""The entries about a GM's calls for rolls."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import Field

from campaigns.log.kinds import (
    Data,
    Facts,
    InStory,
    Key,
    Name,
    Names,
    Number,
    Play,
)
from common.text import LINE, listed
from rolls.kinds import MAX_CALLED, CallSeq, MayNameCharacter, Roller


class CalledTerms(Data):
    """A call's terms in the log: a difficulty and die steps for an ability, the rest for an attribute."""

    difficulty: Number | None = None
    small: Number = 0
    large: Number = 0
    target: Name = ""
    against: Name = ""
    pips: Number = 0
    on: Name = ""

    def in_words(self) -> list[str]:
        """A phrase for each term that is set, such as "difficulty 2"."""
        phrases = (
            (self.difficulty, "difficulty {}"),
            (self.small, "smaller die {:+}"),
            (self.large, "larger die {:+}"),
            (self.target, "target {}"),
            (self.against, "against {}"),
            (self.pips, "{:+} pip" if abs(self.pips) == 1 else "{:+} pips"),
            (self.on, "on scale {}"),
        )
        return [phrase.format(value) for value, phrase in phrases if value]


class Asked(Roller):
    seen_by: Literal["table", "gm", "blind"]


class Called(MayNameCharacter):
    """A GM called for rolls or started a contest. With one character asked, it names that one too."""

    kind = "call"
    words = {"task": LINE}
    family = "Rolls asked for"
    play = Play.ROLL
    in_story = InStory.CARD
    call: Key
    contest: bool
    rating: Name
    chosen: CalledTerms = CalledTerms()
    # Version 1.0 logged the terms as English, instead of `chosen`.
    terms: Annotated[list[Name], Field(max_length=10)] = []
    asked: Annotated[list[Asked], Field(min_length=1, max_length=MAX_CALLED)]

    @property
    def terms_in_words(self) -> list[str]:
        return self.terms or self.chosen.in_words()

    def sentence(self, names: Names) -> str:
        terms = f" ({', '.join(self.terms_in_words)})" if self.terms_in_words else ""
        if self.contest:
            sides = " against ".join(f"{side.character_name}’s {side.rating}" for side in self.asked)
            return f"started a contest: {sides}{terms}"
        return f"asked for {self.rating}{terms} from {listed([ask.character_name for ask in self.asked])}"

    def changes(self) -> Iterable[str]:
        return ["calls", f"asked:{self.call}"]


class CallCancelled(Facts):
    kind = "call.cancel"
    call: Key
    asked_in: CallSeq

    def sentence(self, names: Names) -> str:
        return f"stopped asking for the roll in #{self.asked_in}"

    def brief(self, task: str) -> str:
        return "The GM stopped asking"

    def changes(self) -> Iterable[str]:
        return ["calls", f"call:{self.asked_in}"]


class AnsweredBlind(Facts):
    """Tells a player that their part in a call is done, since they cannot see the roll."""

    kind = "call.blind"
    asked_in: CallSeq

    def sentence(self, names: Names) -> str:
        return f"rolled blind, in answer to #{self.asked_in}"

    def brief(self, task: str) -> str:
        return "The blind roll was made"

    def changes(self) -> Iterable[str]:
        return ["calls", f"call:{self.asked_in}"]
