"""What an import was understood to be, and what the person importing may say about it."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from characters.models import ATTRIBUTE, TRACKER
from characters.sheets import Sheet
from common.errors import Refused
from common.text import fold

MAX_BYTES = 5_000_000
MAX_SHEETS = 1000
MAX_LINES = 100_000  # Over all sheets: nobody else in the campaign can write while they are saved.
MAX_PROBLEMS = 20

BARE_NUMBER = {ATTRIBUTE: "An attribute", TRACKER: "A tracker"}
_TRACKED = re.compile(
    r"\b(?:health|hp|hit|wounds|stress|fatigue|mana|xp|experience|level|age|gold|silver|copper|gp|coins|money"
    r"|cash|credits|ammo|arrows|fuel|supplies)\b"
)
_LARGEST_LIKELY_RANK = 99


class TooLarge(Refused):
    """Ends the reading, where any other problem is noted and passed."""


class Question(NamedTuple):
    key: str
    label: str
    hint: str
    options: Mapping[str, str]
    guess: str
    answer: str
    doubtful: bool


def quoted(value: str) -> str:
    value = " ".join(value[:61].split()) + ("…" if len(value) > 61 else "")
    return f"“{''.join(letter if letter.isprintable() else '�' for letter in value)}”"


def check_count(sheets: int) -> None:
    if sheets > MAX_SHEETS:
        raise TooLarge(f"An import holds at most {MAX_SHEETS:,} characters. Split this one in parts.")


def check_line_count(lines: int) -> None:
    if lines > MAX_LINES:
        raise TooLarge(f"An import holds at most {MAX_LINES:,} rows in all. Split this one in parts.")


@dataclass
class Preview:
    answers: Mapping[str, str] = field(default_factory=dict)
    has_attributes: bool = True
    sheets: list[Sheet] = field(default_factory=list)
    questions: dict[str, Question] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)  # What was left out or assumed.
    problems: list[str] = field(default_factory=list)  # Any one stops the import.
    lines: int = 0

    def add(self, sheet: Sheet) -> None:
        self.sheets.append(sheet)
        check_count(len(self.sheets))
        self.lines += len(sheet.lines)
        check_line_count(self.lines)

    def ask(
        self,
        key: str,
        label: str,
        options: Mapping[str, str],
        guess: str,
        hint: str = "",
        *,
        doubtful: bool = True,
    ) -> str:
        """Put a question on the page, and return its answer so far."""
        if key not in self.questions:
            answer = self.answers[key] if self.answers.get(key) in options else guess
            self.questions[key] = Question(key, label, hint, options, guess, answer, doubtful)
        return self.questions[key].answer

    def guess_kind(self, name: str, numbers: list[str]) -> str:
        """Whether bare numbers under this name are more likely an attribute or a tracker."""
        ranks = all(n.isdecimal() and float(n) <= _LARGEST_LIKELY_RANK for n in numbers)
        tracked = _TRACKED.search(fold(name))
        return ATTRIBUTE if self.has_attributes and ranks and not tracked else TRACKER

    def object(self, problem: str) -> None:
        if len(self.problems) == MAX_PROBLEMS:
            raise TooLarge("There are more problems after these.")
        self.problems.append(problem)

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        """Note a refusal with its place, and read on."""
        try:
            yield
        except TooLarge:
            raise
        except Refused as refusal:
            self.object(f"{place}: {refusal.message}")

    @property
    def digest(self) -> str:
        """Differs when the sheets do, so that nothing is imported unseen."""
        return hashlib.sha256(repr(self.sheets).encode()).hexdigest()
