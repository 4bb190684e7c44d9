"""The entries about clocks. A clock's name is their task: one entry holds it, and the next ones borrow it."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import Field

from campaigns.log.kinds import Copy, Facts, InStory, Key, Names, Relation, Seq
from campaigns.log.references import earlier
from campaigns.models import Campaign
from common.text import NAME

FEWEST_SEGMENTS = 2
MOST_SEGMENTS = 24
UNNAMED = "Clock"

Segments = Annotated[int, Field(ge=FEWEST_SEGMENTS, le=MOST_SEGMENTS)]
Filled = Annotated[int, Field(ge=0, le=MOST_SEGMENTS)]


class AboutClock(Facts):
    family = "Clocks"
    words = {"task": NAME}
    relation = Relation.BORROWS_TASK
    # Not `clock`, which the log keeps for the time.
    key: Key
    filled: Filled
    segments: Segments
    named_in: Annotated[Seq, earlier()] | None = None

    @property
    def reading(self) -> str:
        """How full the clock is, as "3 of 8"."""
        return f"{self.filled} of {self.segments}"

    def parent(self) -> int | None:
        return self.named_in

    def changes(self) -> Iterable[str]:
        return ["clocks"]

    def copies(self, campaign: Campaign) -> Iterable[Copy]:
        for clock in campaign.clocks.filter(key=self.key):
            yield Copy("task", clock, "name", clock.audience_in(campaign), blank=UNNAMED)


class ClockAdded(AboutClock):
    kind = "clock.add"

    def sentence(self, names: Names) -> str:
        return f"started a clock of {self.segments}"


class ClockMoved(AboutClock):
    kind = "clock.move"
    # The roll that moved it, or whose correction did. Not `roll`, which in the log is notation.
    answer: Annotated[Seq, earlier("roll")] | None = None

    def sentence(self, names: Names) -> str:
        moved = "filled a clock," if self.filled == self.segments else "moved a clock to"
        return f"{moved} {self.reading}" + (f", for #{self.answer}" if self.answer else "")

    def brief(self, task: str) -> str:
        return f"{task or UNNAMED}: {self.reading}"


class ClockEdited(AboutClock):
    kind = "clock.edit"
    change: Literal["name", "segments", "hide", "open", "scene", "campaign", "remove", "restore"]

    def sentence(self, names: Names) -> str:
        return {
            "name": "renamed a clock",
            "segments": f"gave a clock {self.segments} segments",
            "hide": "kept a clock for the GMs",
            "open": "made a clock open",
            "scene": "tied a clock to the scene",
            "campaign": "kept a clock for the campaign",
            "remove": "removed a clock",
            "restore": "put a clock back",
        }[self.change]


class ClockShown(AboutClock):
    kind = "clock.show"
    in_story = InStory.SMALL_LINE

    def sentence(self, names: Names) -> str:
        return f"showed a clock at {self.reading}"


class ClockPutAway(AboutClock):
    """A clock left the table's sight. The entry is the same whether it was hidden or removed."""

    kind = "clock.withdraw"

    def sentence(self, names: Names) -> str:
        return "put a clock away"
