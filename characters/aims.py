"""What an aimed item rolls, and what its success does: `Sabre (Blades 1d6+1)`."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from common import text
from common.errors import Refused
from rules.notation import parse_roll
from rules.plain import PlainRoll

_BRACKETED = re.compile(r"(.*\S) ?\(([^()]+)\)\.?")
_DIE = r"\d*d\d+"
# No word of the rating is a number or a die, so `Blades (d4 d8)` is a mistake and not an item.
_WORD = rf"(?!{_DIE}\b|\d+\b)[^\s,:]+"
_WITH_DICE = re.compile(
    rf"(?P<rating>{_WORD}(?: {_WORD})*?)[,:]? (?:(?P<adds>heals?|adds?) )?"
    rf"(?P<dice>{_DIE}(?: ?[-+−] ?(?:{_DIE}|\d+))*)"
    r"(?: (?P<healing>healing)| damage)?(?:,? (?:(?:off|to|from) )?(?P<tracker>[^\W\d].*))?",
    re.IGNORECASE,
)


class Aim(NamedTuple):
    """The rating that an item rolls, and what a success does. Make one with `clean_aim`."""

    rating: str
    # Taken from a tracker of whoever it is aimed at, or added if it heals.
    dice: str = ""
    # With none, it is their first that has a maximum.
    tracker: str = ""
    heals: bool = False
    # In place of dice.
    condition: str = ""

    @property
    def data(self) -> dict[str, Any]:
        """The aim as a dictionary, as it is stored and as a character file has it."""
        given = {name: value for name, value in self._asdict().items() if value}
        return given | {"heals": self.heals} if self.dice else given

    @property
    def roll(self) -> PlainRoll:
        """Its dice, parsed."""
        return _summed(self.dice)

    @property
    def does(self) -> str:
        """What a success does, in a few words: `1d6+1`, `heals 1d4` or `Tangled`."""
        if not self.tracker:
            return f"heals {self.dice}" if self.heals else self.dice or self.condition
        return f"adds {self.dice} to {self.tracker}" if self.heals else f"{self.dice} off {self.tracker}"

    def __str__(self) -> str:
        return f"{self.rating}{',' if self.condition else ''} {self.does}".strip()


def _summed(dice: str) -> PlainRoll:
    roll = parse_roll(f"sum {dice}")
    assert isinstance(roll, PlainRoll)
    return roll


def clean_aim(
    rating: str, dice: str = "", tracker: str = "", heals: bool = False, condition: str = ""
) -> Aim:
    """Checks and tidies an aim's values, and returns it."""
    rating = text.clean(rating, field="rating", required=True, label="What it rolls")
    dice = text.clean(dice, field="dice")
    tracker = text.clean(tracker, field="tracker")
    condition = text.clean(condition, field="condition")
    if dice and condition:
        raise Refused("A success throws dice or gives a condition, not both.", field="condition")
    if not dice:
        if tracker or heals:
            raise Refused("Say which dice change the tracker, such as 1d6+1.", field="dice")
        return Aim(rating, condition=condition)
    with text.refusals_at("dice"):
        tidied = str(_summed(text.plain_signs(dice))).removeprefix("sum ")
    return Aim(rating, text.clean(tidied, field="dice"), tracker, heals)


def read_aimed(typed: str, ratings: Iterable[str] = ()) -> tuple[str, Aim] | None:
    """Reads an item's name and aim, as in `Sabre (Blades 1d6+1)`, or returns None if they are not one.

    With no dice, as in `Net (Sailing, Tangled)`, it must name one of `ratings`: brackets hold much else.
    """
    if not (found := _BRACKETED.fullmatch(typed)):
        return None
    name, inside = found[1], found[2].strip()
    if does := _WITH_DICE.fullmatch(inside):
        heals = bool(does["adds"] or does["healing"])
        return name, clean_aim(does["rating"], does["dice"], does["tracker"] or "", heals)
    for rating in sorted(ratings, key=len, reverse=True):
        if named := re.fullmatch(rf"{re.escape(rating)}(?:[,:]? (\D+))?", inside, re.IGNORECASE):
            return name, clean_aim(rating, condition=named[1] or "")
    return None
