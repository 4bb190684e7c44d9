"""What a condition, talent or item adds to ratings."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from common import text
from common.errors import Refused
from rules.effects import MOST_STEPS

MOST_PIPS = 99
MOST_NAMED = 30
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six")


def amount(steps: int, pips: int) -> str:
    """Steps and pips in words, such as `one step up, two pips down`."""
    return ", ".join(
        f"{_NUMBERS[size] if size < len(_NUMBERS) else size} {unit}{'' if size == 1 else 's'} {way}"
        for by, unit in ((steps, "step"), (pips, "pip"))
        for size, way in [(abs(by), "up" if by > 0 else "down")]
        if size
    )


class Effect(NamedTuple):
    """The steps and pips that a row adds to ratings. Make one with `clean_effect`."""

    steps: int = 0
    pips: int = 0
    # The names of ratings. With none, it applies to all.
    on: tuple[str, ...] = ()
    # None if it always applies, and so has no switch.
    active: bool | None = None

    @classmethod
    def read(cls, data: dict[str, Any] | None) -> "Effect | None":
        """Make an effect from its stored data, or return None if there is none."""
        if not data:
            return None
        return cls(data["steps"], data["pips"], tuple(data.get("on", ())), data.get("active"))

    @property
    def data(self) -> dict[str, Any]:
        """The effect as a dictionary, as it is stored and as a character file has it."""
        whole = self._asdict() | {"on": list(self.on) or None}
        return {name: value for name, value in whole.items() if value is not None}

    @property
    def what(self) -> str:
        """The effect in words, to start a line: `One step up on Blades`."""
        size = amount(self.steps, self.pips).capitalize()
        return f"{size} on {text.listed(list(self.on))}" if self.on else size

    def brief(self, has_abilities: bool) -> str:
        """The steps, or else the pips, for where there is little room."""
        return (
            amount(self.steps, 0) if self.steps and (has_abilities or not self.pips) else amount(0, self.pips)
        )

    @property
    def helps(self) -> bool:
        """Whether the effect adds steps or pips."""
        return self.steps > 0 or self.pips > 0

    @property
    def harms(self) -> bool:
        """Whether the effect takes away steps or pips."""
        return self.steps < 0 or self.pips < 0

    def covers(self, rating: str) -> bool:
        """Whether it applies to the rating of this name."""
        return not self.on or text.name_key(rating) in map(text.name_key, self.on)

    def __str__(self) -> str:
        switch = {None: "", True: ", switched on", False: ", switched off"}[self.active]
        return self.what[:1].lower() + self.what[1:] + switch


def amounts(most: int, chosen: int) -> list[tuple[int, str]]:
    """What a menu of steps or pips offers."""
    offered = sorted({chosen, *range(-most, most + 1)}, reverse=True)
    return [(by, f"{abs(by)} {'up' if by > 0 else 'down'}" if by else "None") for by in offered]


def clean_effect(
    steps: int | str = 0, pips: int | str = 0, on: Iterable[str] = (), active: bool | None = None
) -> Effect | None:
    """Checks an effect's values and returns it, or None if it adds nothing."""
    steps = text.whole_number(str(steps or 0), field="steps", low=-MOST_STEPS, high=MOST_STEPS)
    pips = text.whole_number(str(pips or 0), field="pips", low=-MOST_PIPS, high=MOST_PIPS)
    names: dict[str, str] = {}
    for typed in on:
        name = text.clean(typed, field="on", required=True, label="What it is on")
        names.setdefault(text.name_key(name), name)
        if len(names) > MOST_NAMED:
            raise Refused(
                f"An effect takes at most {MOST_NAMED} names. Give none for all.",
                field="on",
            )
    return Effect(steps, pips, tuple(names.values()), active) if steps or pips else None


def improves(before: Effect | None, after: Effect | None) -> bool:
    """Whether a change grants or widens help, or lifts harm, for any rating.

    Help counts even while it is switched off, so working its switch is no gain. Harm counts only while on.
    """
    named = [name for effect in (before, after) if effect for name in effect.on]

    def steps_and_pips(effect: Effect | None, rating: str) -> list[int]:
        """The steps and pips that an effect gives a rating. One switched off counts only its bonuses."""
        if not (effect and effect.covers(rating)):
            return [0, 0]
        return [max(by, 0) if effect.active is False else by for by in (effect.steps, effect.pips)]

    return any(
        new > old
        for rating in ("", *named)
        for old, new in zip(steps_and_pips(before, rating), steps_and_pips(after, rating), strict=True)
    )
