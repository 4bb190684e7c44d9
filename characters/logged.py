"""The pieces of a sheet as entries hold them."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from campaigns.log.kinds import Count, Data, Name, Number
from characters.aims import Aim, clean_aim
from characters.effects import MOST_NAMED, Effect, amount
from common.errors import Refused

RowKind = Literal["ability", "attribute", "tracker", "item", "condition"]


class Reason(Data):
    """One effect on one rating, and what it comes from."""

    name: Name
    kind: Literal["item", "condition"]
    steps: Number = 0
    pips: Number = 0

    def __str__(self) -> str:
        return f"{self.name}: {amount(self.steps, self.pips)}"


class LoggedEffect(Data):
    steps: Number = 0
    pips: Number = 0
    on: Annotated[list[Name], Field(max_length=MOST_NAMED)] = []
    active: bool | None = None

    @classmethod
    def of(cls, effect: Effect | None) -> Self | None:
        """An effect in the form that the log holds, or None if there is none."""
        return cls(**effect.data) if effect else None

    def __str__(self) -> str:
        return str(Effect(self.steps, self.pips, tuple(self.on), self.active))


class LoggedAim(Data):
    rating: Name
    dice: Name = ""
    tracker: Name = ""
    heals: bool = False
    condition: Name = ""

    @classmethod
    def of(cls, aim: Aim | None) -> Self | None:
        """An aim in the form that the log holds, or None if there is none."""
        return cls(**aim.data) if aim else None

    @property
    def aim(self) -> Aim:
        return clean_aim(**dict(self))

    @model_validator(mode="after")
    def _is_an_aim(self) -> Self:
        try:
            clean_aim(**dict(self))
        except Refused as refusal:
            raise ValueError(refusal.message) from refusal
        return self

    def __str__(self) -> str:
        return str(self.aim)


class LoggedRow(Data):
    """A row as an entry's facts hold it. An item's text is left to the words."""

    kind: RowKind
    name: Name
    value: Name = ""
    heading: Name = ""
    maximum: Name = ""
    quantity: Count = 1
    effect: LoggedEffect | None = None
    ends_with_scene: bool = False
    aim: LoggedAim | None = None

    def __str__(self) -> str:
        held = f"{self.value}/{self.maximum}" if self.maximum else self.value
        held = held if self.quantity == 1 else f"×{self.quantity}"
        return f"{self.name} {held}".strip() + "".join(
            f" ({does})" for does in (self.aim, self.effect) if does
        )
