"""The entries about rolls, calls and contests."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import Field

from campaigns.kinds import Amendment
from campaigns.log.kinds import Data, Facts, Key, KeyOrEmpty, Name, Names, Number, Seq
from characters.kinds import AboutSheet
from common.text import LINE, listed

MAX_CALLED = 200

Outcome = Literal["critical", "success", "failure", "fumble", "win", "tie", "lose"]


class Coins(Data):
    faces: list[int]
    flipped: Name
    total: Number


class Result(Facts):
    """Faces and their outcome. A roll that was typed has no character or rating."""

    roll: str
    faces: list[int]
    outcome: Outcome | None
    flipped: Name = ""
    total: Number | None = None
    opponent: Coins | None = None
    by_hand: bool = False
    character: KeyOrEmpty = ""
    character_name: Name = ""
    rating: Name | None = None

    def sentence(self, names: Names) -> str:
        return f"rolled {self.rating or self.roll}"


class Throw(Result):
    """One roller's dice or coins."""

    row: KeyOrEmpty = ""
    # The rating as the sheet has it, if it was adjusted for this roll.
    sheet: Name = ""
    by_gm: bool = False
    call: Seq | None = None
    after_fumble: Seq | None = None


class Rolled(Throw):
    kind = "roll"
    words = {"task": LINE, "changed": LINE}

    def changes(self) -> Iterable[str]:
        if self.call:
            yield "calls"
        if self.character and (self.outcome == "fumble" or self.after_fumble):
            yield f"sheet:{self.character}"


class Rejudged(Throw, Amendment):
    kind = "rejudge"
    mark = "rejudged"
    first: Seq
    roller: Key


class Roller(Data):
    character: Key
    character_name: Name
    rating: Name


class Side(Roller):
    seq: Seq
    flipped: Name
    total: Number
    by_hand: bool = False


class Contest(Result):
    kind = "contest"
    sides: Annotated[list[Side], Field(min_length=2, max_length=2)]


class Placed(Side):
    place: Seq


class Order(Facts):
    kind = "order"
    rating: Name
    order: Annotated[list[Placed], Field(min_length=2, max_length=MAX_CALLED)]

    def sentence(self, names: Names) -> str:
        return f"put {listed([side.character_name for side in self.order])} in order by {self.rating}"


class Asked(Roller):
    seen_by: Literal["table", "gm", "blind"]


class Called(Facts):
    """With one character asked, it names that character too."""

    kind = "call"
    words = {"task": LINE}
    call: Key
    contest: bool
    rating: Name
    terms: Annotated[list[Name], Field(max_length=10)]
    asked: Annotated[list[Asked], Field(min_length=1, max_length=MAX_CALLED)]
    character: KeyOrEmpty = ""
    character_name: Name = ""

    def sentence(self, names: Names) -> str:
        terms = f" ({', '.join(self.terms)})" if self.terms else ""
        if self.contest:
            sides = " against ".join(f"{side.character_name}’s {side.rating}" for side in self.asked)
            return f"started a contest: {sides}{terms}"
        return f"called for {self.rating}{terms} from {listed([ask.character_name for ask in self.asked])}"

    def changes(self) -> Iterable[str]:
        return ["calls"]


class CallCancelled(Facts):
    kind = "call.cancel"
    call: Key
    asked_in: Seq

    def sentence(self, names: Names) -> str:
        return f"cancelled call #{self.asked_in}"

    def changes(self) -> Iterable[str]:
        return ["calls"]


class MarkCleared(AboutSheet):
    kind = "sheet.unmark"
    fumble: Seq

    def sentence(self, names: Names) -> str:
        return f"cleared {self.character_name}’s fumble mark from #{self.fumble}"
