"""An impact as its roll's entry holds it."""

from typing import Self

from pydantic import Field, model_validator

from campaigns.log.kinds import Data, Name, Number
from common.text import listed
from rules.plain import PlainRoll
from rules.results import roll_of


class Impact(Data):
    """What an aimed item's success does: dice that change a tracker, or else a condition."""

    roll: Name = ""
    faces: list[int] = Field(default_factory=list)
    total: Number | None = None
    by_hand: bool = False
    # Empty if the roll was at nobody, or at someone who has none.
    tracker: Name = ""
    heals: bool = False
    condition: Name = ""

    @model_validator(mode="after")
    def _has_dice_or_a_condition(self) -> Self:
        if bool(self.condition) == self.roll.startswith("sum "):
            raise ValueError("It must have either plain dice or a condition")
        return self

    @property
    def dice(self) -> PlainRoll:
        roll = roll_of(self.roll, digits=False)
        assert isinstance(roll, PlainRoll)
        return roll

    @property
    def change(self) -> int:
        """What it adds to the tracker. A total below 0 changes nothing."""
        amount = max(self.total or 0, 0)
        return amount if self.heals else -amount

    @property
    def what(self) -> str:
        """What it does, in a few words."""
        return impact_words(self.tracker, self.change, self.condition)

    @property
    def in_full(self) -> str:
        """What it does, with its dice."""
        if self.condition:
            return self.what
        by_hand = "; entered by hand" if self.by_hand else ""
        faces = listed([str(face) for face in self.faces])
        return f"{self.what} ({self.roll.removeprefix('sum ')}; {faces}{by_hand})"


def impact_words(tracker: str, change: int, condition: str) -> str:
    """An impact in a few words: `4 off Health`, `3 to Health` or `Tangled`."""
    if condition:
        return condition
    if tracker:
        return f"{abs(change)} {'to' if change > 0 else 'off'} {tracker}"
    return f"{abs(change)} {'healing' if change > 0 else 'damage'}"
