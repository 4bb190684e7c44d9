"""The entries about rolls and contests."""

from collections.abc import Iterable
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from campaigns.kinds import Amendment
from campaigns.log.kinds import (
    Data,
    Facts,
    InStory,
    Key,
    KeyOrEmpty,
    Name,
    Names,
    Number,
    Play,
    Relation,
    Seq,
)
from campaigns.log.references import earlier, earlier_one
from characters.kinds import AboutSheet, Named
from characters.logged import LoggedAim, Reason
from common.text import LINE, listed
from rolls.aiming.facts import Impact
from rules.notation import Roll
from rules.plain import PlainRoll
from rules.results import roll_of

MAX_CALLED = 200
# The task of a roll for order.
ORDER_TASK = "turn order"

Outcome = Literal["critical", "success", "failure", "fumble", "win", "tie", "lose"]
CallSeq = Annotated[Seq, earlier("call")]
ThrowSeq = Annotated[Seq, earlier("roll", "rejudge")]


def _holds_rolls(declared: type[Facts]) -> bool:
    """Whether a roll can stand inside an entry of this kind."""
    return declared.in_story is InStory.POST and declared is not Said


class MayNameCharacter(Facts):
    character: KeyOrEmpty = ""
    character_name: Name = ""

    @model_validator(mode="after")
    def _both_or_neither(self) -> Self:
        if bool(self.character) != bool(self.character_name):
            raise ValueError("It must have both “character” and “character_name”, or neither")
        return self


class Coins(Data):
    faces: list[int]
    flipped: Name
    total: Number


class Result(MayNameCharacter):
    """Faces and their outcome. A roll that was typed has no character or rating."""

    in_story = InStory.CARD
    relation = Relation.BORROWS_TASK
    roll: str
    faces: list[int]
    outcome: Outcome | None
    flipped: Name = ""
    total: Number | None = None
    opponent: Coins | None = None
    by_hand: bool = False
    rating: Name | None = None
    # As for a d66. `roll` and `total` then hold the dice's sum, so show `notation` and `number`.
    digits: bool = False

    @property
    def parsed(self) -> Roll:
        """The logged notation, parsed as a roll."""
        return roll_of(self.roll, digits=self.digits)

    @property
    def notation(self) -> str:
        """The roll's notation as it is shown, which differs from the logged one for dice read as digits."""
        return str(self.parsed) if self.digits else self.roll

    @property
    def number(self) -> int | None:
        """Its total, or what its digits read."""
        if self.digits and isinstance(roll := self.parsed, PlainRoll):
            return roll.number(self.faces)
        return self.total

    @property
    def all_faces(self) -> list[int]:
        """Its own faces, then its opponent's."""
        return self.faces + (self.opponent.faces if self.opponent else [])

    def sentence(self, names: Names) -> str:
        return f"rolled {self.rating or self.notation}"

    def searched(self, names: Names) -> str:
        total = "" if self.total is None else f"total {self.number}"
        by_hand = "entered by hand" if self.by_hand else ""
        return f"{self.character_name} {self.sentence(names)} {self.notation} {total} {by_hand}"


class Throw(Result):
    """One roller's dice or coins."""

    row: KeyOrEmpty = ""
    # The rating as the sheet has it, if it was adjusted for this roll.
    sheet: Name = ""
    # A factory, because pydantic would deep-copy a default for every roll that is read.
    effects: list[Reason] = Field(default_factory=list)
    by_gm: bool = False
    # The entry that called for it, whose words hold its task.
    call: CallSeq | None = None
    # The newest fumble whose mark it answers, and any older ones.
    after_fumble: ThrowSeq | None = None
    also_after: list[ThrowSeq] = Field(default_factory=list)
    # Whom it was aimed at.
    toward: Named | None = None
    # The item that rolled it and what that does, unless the sheet is closed.
    item: Name = ""
    aim: LoggedAim | None = None
    # Only on a success.
    impact: Impact | None = None

    @property
    def has_gm_controls(self) -> bool:
        return bool(self.impact and self.toward)

    def searched(self, names: Names) -> str:
        aimed = [
            self.item,
            self.toward.character_name if self.toward else "",
            self.impact.what if self.impact else "",
        ]
        return " ".join([super().searched(names), *map(str, self.effects), *filter(None, aimed)])

    @property
    def fumbles_answered(self) -> list[int]:
        """The entry numbers of the fumbles that this roll follows."""
        return [*self.also_after, self.after_fumble] if self.after_fumble else []


class Rolled(Throw):
    kind = "roll"
    # The result is the line of a table that it landed on, or the oracle's answer.
    words = {"task": LINE, "changed": LINE, "result": 2000}
    family = "Rolls"
    play = Play.ROLL
    # It was named in another table's line, whose result holds its own.
    inner: bool = False
    # A critical in a scene, after which its roller may go again.
    takes_no_action: bool = False
    # The post that it stands in.
    post: Annotated[Seq, earlier_one(_holds_rolls, called="a post")] | None = None

    def as_play(self) -> Play:
        # One call or one post can bring several rolls, also in the slowest game.
        return Play.MOVE if self.call or self.post or self.inner else Play.ROLL

    def parent(self) -> int | None:
        return self.call

    def changes(self) -> Iterable[str]:
        if self.call:
            yield from ("calls", f"call:{self.call}")
        if self.takes_no_action:
            yield "critical"

    def changes_if_open(self) -> Iterable[str]:
        """Name the fumble marks that it changes. Only an open roll of a rating leaves or clears one."""
        if self.character and self.rating is not None:
            leaves = self.outcome == "fumble"
            clears = bool(self.after_fumble)
            if leaves or clears:
                yield f"mark:{self.character}:{self.row}"
            if leaves != clears:  # The cast only names the abilities that are marked.
                yield f"fumbled:{self.character}"


class Rejudged(Throw, Amendment):
    """An earlier roll's faces, judged again at another difficulty or target."""

    kind = "rejudge"
    target_column = "rejudged"
    family = "Re-judgings"
    first: ThrowSeq
    roller: Key

    def parent(self) -> int:
        return self.first

    def searched(self, names: Names) -> str:
        return f"{super().searched(names)} re-judged"

    def changes(self) -> Iterable[str]:
        yield from super().changes()
        if self.character:
            yield f"sheet:{self.character}"


class Roller(Data):
    character: Key
    character_name: Name
    rating: Name


class Side(Roller):
    """One character's roll, as a contest or an order reports it."""

    seq: ThrowSeq
    flipped: Name
    total: Number
    by_hand: bool = False


class Contest(Result):
    kind = "contest"
    family = "Contests"
    sides: Annotated[list[Side], Field(min_length=2, max_length=2)]

    def parent(self) -> int:
        return self.sides[0].seq

    def searched(self, names: Names) -> str:
        return f"{super().searched(names)} against {self.sides[1].character_name}’s {self.sides[1].rating}"


class Placed(Side):
    """A side with its place in an order. Equal totals share a place."""

    place: Seq


class Order(Facts):
    """The answers to a call for an attribute, ranked by their totals."""

    kind = "order"
    family = "Orders"
    in_story = InStory.CARD
    relation = Relation.BORROWS_TASK
    rating: Name
    order: Annotated[list[Placed], Field(min_length=2, max_length=MAX_CALLED)]

    def parent(self) -> int:
        return self.order[0].seq

    def sentence(self, names: Names) -> str:
        return f"put {listed([side.character_name for side in self.order])} in order by {self.rating}"

    def changes(self) -> Iterable[str]:
        return [f"call:{self.order[0].seq}"]


class OrderWithdrawn(Amendment):
    """An order was withdrawn because it is out of date.

    Unlike a void it has the order's own audience, so it does not give a hidden order away.
    """

    kind = "order.withdraw"
    target_column = "voided"
    target: Annotated[Seq, earlier("order")]

    def sentence(self, names: Names) -> str:
        return f"withdrew order #{self.target}, which was out of date"


class MarkCleared(AboutSheet):
    kind = "sheet.unmark"
    fumble: ThrowSeq

    def sentence(self, names: Names) -> str:
        return f"cleared {self.character_name}’s fumble mark from #{self.fumble}"


class RollExplained(Facts):
    """What a roll leaves out, when its character's sheet is for GMs only."""

    kind = "sheet.explain"
    family = AboutSheet.family
    character: Key
    character_name: Name
    target: Annotated[Seq, earlier("roll")]
    rating: Name
    sheet: Name
    effects: list[Reason] = []
    item: Name = ""
    aim: LoggedAim | None = None

    def sentence(self, names: Names) -> str:
        effects = f" ({'; '.join(map(str, self.effects))})" if self.effects else ""
        rating = self.rating or "unlisted ability"
        item = f", with {self.item} ({self.aim})" if self.item else ""
        return f"rolled #{self.target} from {self.character_name}’s {rating} {self.sheet}{effects}{item}"


class Said(Facts):
    """Plain text, out of character: a line from 1.0, or the reason for voiding a hidden roll."""

    kind = "say"
    family = "Things said"
    play = Play.TALK
    in_story = InStory.POST
    author_may_strike = True
    words = {"text": LINE}

    def sentence(self, names: Names) -> str:
        return "said"
