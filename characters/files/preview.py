"""What an import was understood to be, and what the person importing may say about it."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from characters.models import ATTRIBUTE, TRACKER
from characters.sheets import Line, Sheet
from characters.shorthand import amount_in, kind_of, line_from
from common.errors import Refused
from common.text import about, fold, name_key

MAX_BYTES = 5_000_000
MAX_SHEETS = 1000
MAX_LINES = 100_000  # Over all sheets.
MAX_PORTRAITS = 50  # Each is decoded for every preview.
MAX_PROBLEMS = 20

BARE_NUMBER = {ATTRIBUTE: "An attribute", TRACKER: "A tracker"}
UNDECIDED = "undecided"
AMOUNT_OR_SCORE = {UNDECIDED: "Choose…", TRACKER: "An amount: a tracker", ATTRIBUTE: "A score on that scale"}
TRACKED = re.compile(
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
    is_open: bool  # Its guess is too weak to act on unseen.

    @property
    def choices(self) -> list[str]:
        return [option for option in self.options if option != UNDECIDED]


class ReadLine(NamedTuple):
    """What a line of text became."""

    key: str
    number: int
    text: str
    role: str
    answer: str
    ends_in_secret: bool


def quoted(value: str) -> str:
    value = " ".join(value[:61].split()) + ("…" if len(value) > 61 else "")
    if not value.isprintable():
        value = "".join(letter if letter.isprintable() else "�" for letter in value)
    return f"“{value}”"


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
    for_gm: bool = True
    sheets: list[Sheet] = field(default_factory=list)
    questions: dict[str, Question] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)  # What was left out or assumed.
    problems: list[str] = field(default_factory=list)  # Any one stops the import.
    read_lines: list[ReadLine] = field(default_factory=list)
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
        blind: bool = False,
    ) -> str:
        """Put a question on the page, and return its answer so far. A `blind` guess has nothing to go on."""
        if key not in self.questions:
            answer = self.answers[key] if self.answers.get(key) in options else guess
            is_open = answer == UNDECIDED or (blind and self.answers.get(key) not in options)
            self.questions[key] = Question(key, label, hint, options, guess, answer, doubtful, is_open)
        return self.questions[key].answer

    def guess_kind(self, name: str, numbers: list[str]) -> str:
        """Whether bare numbers under this name are more likely an attribute or a tracker."""
        ranks = all(n.isdecimal() and float(n) <= _LARGEST_LIKELY_RANK for n in numbers)
        tracked = TRACKED.search(fold(name))
        return ATTRIBUTE if self.has_attributes and ranks and not tracked else TRACKER

    def row(self, name: str, value: str, section: str = "") -> Line:
        """The row that a written name and value make, asking where the notation does not say."""
        key = f"{name_key(name).encode().hex()}-{section}"
        if amount := amount_in(name, value):
            kind = self.ask(f"unit-{key}", name, AMOUNT_OR_SCORE, UNDECIDED, quoted(value))
            if kind == UNDECIDED:
                raise Refused(f"Say whether this is an amount or a score on scale {value[-1].upper()}.")
            return line_from(name, amount if kind == TRACKER else value, kind)
        with about("value"):
            kind = kind_of(value, bare_number="")
        if not kind:
            guess = section if section in BARE_NUMBER else self.guess_kind(name, [value])
            kind = self.ask(f"number-{key}", name, BARE_NUMBER, guess, quoted(value))
        return line_from(name, value, kind)

    def remark_secret(self, place: str, secret: str) -> None:
        if self.for_gm:  # Anyone else is asked.
            self.remarks.append(f"{place} goes in the GM’s note, which only GMs can read: {quoted(secret)}.")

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
