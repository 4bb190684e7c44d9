"""The entries that give a star and take it back."""

from collections.abc import Iterable
from typing import Annotated

from campaigns.log.kinds import Facts, Names, Seq
from campaigns.log.references import earlier


class AboutStar(Facts):
    """It has the audience that its post or roll then had."""

    family = "Stars"
    # Of a re-judged roll, the entry in which its faces were thrown.
    entry: Annotated[Seq, earlier("post", "say", "roll", "contest")]

    def parent(self) -> int:
        return self.entry

    def changes(self) -> Iterable[str]:
        return [f"stars:{self.entry}"]


class Starred(AboutStar):
    kind = "star.add"

    def sentence(self, names: Names) -> str:
        return f"starred #{self.entry}"


class Unstarred(AboutStar):
    kind = "star.remove"

    def sentence(self, names: Names) -> str:
        return f"took their star off #{self.entry}"
