"""The entries about help, and about applying what an aimed roll does."""

from collections.abc import Iterable
from typing import Annotated

from campaigns.log.kinds import Facts, InStory, Name, Names, Number, Seq
from campaigns.log.references import earlier
from characters.kinds import AboutSheet
from rolls.aiming.facts import impact_words
from rolls.kinds import ThrowSeq


class Helped(AboutSheet):
    """Another character helped this one, which cleared the marks of these fumbles."""

    kind = "sheet.help"
    in_story = InStory.SMALL_LINE
    helper_name: Name
    fumbles: list[ThrowSeq] = []

    def sentence(self, names: Names) -> str:
        return f"had {self.helper_name} help {self.character_name}"

    def brief(self, task: str) -> str:
        return f"{self.helper_name} helped {self.character_name}{' to try again' if self.fumbles else ''}"


class AboutImpact(Facts):
    """It has its roll's audience, and so none of a sheet's numbers."""

    family = "Results applied"
    # The roll in which the faces were thrown, and its judging at the time.
    first: Annotated[Seq, earlier("roll")]
    judging: ThrowSeq

    def parent(self) -> int:
        return self.first

    def changes(self) -> Iterable[str]:
        return [f"entry:{self.judging}"]


class ImpactApplied(AboutImpact):
    kind = "result.apply"
    tracker: Name = ""
    change: Number = 0
    condition: Name = ""
    # Whether a GM made it differ from the roll's own.
    changed: bool = False
    # The entry that changed the sheet. There is none if that was at its limit, or had the condition.
    edit: Annotated[Seq, earlier("sheet.edit", "sheet.add")] | None = None

    @property
    def what(self) -> str:
        return impact_words(self.tracker, self.change, self.condition)

    def sentence(self, names: Names) -> str:
        return f"applied #{self.judging}{', changed to' if self.changed else ':'} {self.what}"

    def brief(self, task: str) -> str:
        return "Applied"


class ImpactUndone(AboutImpact):
    kind = "result.undo"

    def sentence(self, names: Names) -> str:
        return f"took back the result of #{self.judging}"
