"""The entries about effects, aims, conditions and gifts."""

from collections.abc import Iterable
from typing import Literal

from campaigns.log.kinds import Count, Facts, InStory, Name, Names
from characters.kinds import AboutRow, AboutSheet, Named
from characters.logged import LoggedAim, LoggedEffect, LoggedRow
from common.text import listed


class EffectChanged(AboutRow):
    kind = "sheet.effect"
    before: LoggedEffect | None = None
    after: LoggedEffect | None = None

    def sentence(self, names: Names) -> str:
        before = self.before
        after = self.after
        if after is None:
            return f"took the effect off {self.named}"
        had_switch = before and None not in (before.active, after.active)
        if before and had_switch and before.model_copy(update={"active": after.active}) == after:
            return f"switched {'on' if after.active else 'off'} {self.named}"
        return f"gave {self.named} an effect: {after}"


class AimChanged(AboutRow):
    kind = "sheet.aim"
    after: LoggedAim | None = None

    def sentence(self, names: Names) -> str:
        return f"made {self.named} roll {self.after}" if self.after else f"made {self.named} roll nothing"


class FoeTermChanged(AboutSheet):
    """A change to the difficulty or the target of rolls that are aimed at a character."""

    kind = "sheet.term"
    field: Literal["difficulty", "target"]
    after: Name = ""

    def sentence(self, names: Names) -> str:
        return f"set the {self.field} against {self.character_name} to {self.after or 'the scene’s'}"


class ItemGiven(AboutRow):
    """An item went from one character to another. The entry is only for those who may read both sheets."""

    kind = "sheet.give"
    in_story = InStory.SMALL_LINE
    quantity: Count
    to: Named

    def sentence(self, names: Names) -> str:
        count = f" ×{self.quantity}" if self.quantity > 1 else ""
        return f"gave {self.named}{count} to {self.to.character_name}"

    def changes(self) -> Iterable[str]:
        return [f"sheet:{self.to.character}", *super().changes()]


class Ended(Named):
    condition: Name


class ConditionsEnded(Facts):
    kind = "sheet.lift"
    in_story = InStory.SMALL_LINE
    family = AboutSheet.family
    ended: list[Ended]

    def sentence(self, names: Names) -> str:
        lifted = listed([f"{each.condition} from {each.character_name}" for each in self.ended])
        return f"removed {lifted}, as the scene ended"

    def changes(self) -> Iterable[str]:
        return ["calls", *dict.fromkeys(f"sheet:{each.character}" for each in self.ended)]


class ConditionForgotten(Facts):
    kind = "template.forget"
    family = "The starting list"
    condition: LoggedRow

    def sentence(self, names: Names) -> str:
        return f"took {self.condition.name} off the list of conditions"

    def changes(self) -> Iterable[str]:
        return ["template"]


class ConditionRemembered(ConditionForgotten):
    kind = "template.remember"

    def sentence(self, names: Names) -> str:
        return f"put {self.condition.name} back on the list of conditions"
