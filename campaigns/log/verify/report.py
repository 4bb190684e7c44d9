"""What a verification finds, in words that the command and the page share."""

from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple

from campaigns.log.format import NO_HASH, fingerprint
from common.text import counted

# Entries that say the log was out of this server's hands.
BREAKS = {
    "campaign.import": "imported from a file, so the entries before it were made elsewhere",
    "campaign.restore": "restored from a backup, so anything recorded after that backup is gone",
}
_BREAKS_LISTED = 100


class Unsound(Exception):
    """The first bad entry, and what is wrong with it."""

    def __init__(self, seq: int, problem: str) -> None:
        super().__init__(f"Entry #{seq} {problem}.")
        self.seq = seq


class Break(NamedTuple):
    """An import or a restore: a point at which the log was out of this server's hands."""

    seq: int
    at: str
    kind: str

    def __str__(self) -> str:
        return f"At #{self.seq}, on {self.at[:10]}, the campaign was {BREAKS[self.kind]}."


@dataclass(slots=True)
class Report:
    """The log as far as it has been checked."""

    seq: int = 0
    head: str = NO_HASH
    at: str = ""
    checked: int = 0
    sealed: int = 0
    struck: int = 0
    by_hand: int = 0
    # Sealed although a later entry reveals them, which an honest download shows only if it raced the reveal.
    withheld: int = 0
    breaks: deque[Break] = field(default_factory=lambda: deque(maxlen=_BREAKS_LISTED))

    @property
    def fingerprint(self) -> str:
        """The fingerprint of the last entry checked."""
        return fingerprint(self.seq, self.head)

    @property
    def counts(self) -> list[tuple[int, str, str]]:
        """The tallies to show, each as a count, its label and what it means."""
        return [
            (self.checked, "checked", "Every part matches, and every outcome follows from its faces."),
            (self.sealed, "sealed", "Hidden from this reader. Only their place in the chain is checked."),
            (self.struck, "struck", "Their words were deleted, on the record. The rest is checked."),
            (self.by_hand, "entered by hand", "The outcome is checked. The faces are taken on trust."),
        ]

    @property
    def notes(self) -> list[str]:
        """Sentences about breaks in the log, and about revealed rolls that stayed sealed."""
        notes = list(map(str, self.breaks))
        if self.withheld:
            notes.append(
                f"{counted(self.withheld, 'revealed roll')} stayed sealed in this copy. "
                "Download the log again to check them."
            )
        return notes
