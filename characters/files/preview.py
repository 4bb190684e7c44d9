"""What an import was understood to be, and what the person importing may say about it."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from characters.aims import read_aimed
from characters.files import headers
from characters.models import ATTRIBUTE, ITEM, RATINGS, TRACKER
from characters.sheets import Line, Sheet, clean_line
from characters.shorthand import amount_in, kind_of, line_from, read_rows
from common.errors import Refused
from common.text import fold, name_key, refusals_at

MAX_BYTES = 5_000_000
MAX_SHEETS = 1000
MAX_LINES = 100_000  # Over all sheets.
MAX_PORTRAITS = 50  # Each is decoded for every preview.
MAX_PROBLEMS = 20

BARE_NUMBER = {ATTRIBUTE: "An attribute", TRACKER: "A tracker"}
AMOUNT_OR_SCORE = {TRACKER: "An amount: a tracker", ATTRIBUTE: "A score on that scale"}
_LARGEST_LIKELY_RANK = 99


class TooLarge(Refused):
    """An import is past a limit. This ends the reading, where any other problem is noted and passed."""


class Doubt(IntEnum):
    """How unsure a guess is, which decides whether its question is shown and must be answered."""

    NONE = 0  # The preview folds it away.
    SHOWN = 1  # A guess that the sheets show to be right or wrong, and that is easily changed later.
    UNSEEN = 2  # The same, but a script must answer, since it sees no sheets.
    OPEN = 3  # Nothing is saved until it is answered.


class Question(NamedTuple):
    key: str
    label: str
    hint: str
    options: Mapping[str, str]
    guess: str
    answer: str  # Empty until one is given.
    doubt: Doubt


class Unanswered(Refused):
    """Refuses an import that has no preview to put its questions in."""

    def __init__(self, problems: list[str], questions: list[Question]) -> None:
        self.questions = questions[:MAX_PROBLEMS]
        asked = [f"{q.label} Answer with {q.key}= and one of {', '.join(q.options)}." for q in self.questions]
        super().__init__(" ".join(problems + asked))


class ReadLine(NamedTuple):
    """What a line of text became."""

    key: str
    number: int
    text: str
    role: str
    answer: str
    ends_in_secret: bool


def quoted(value: str) -> str:
    """A value shortened, made printable and put in quotation marks, for a message."""
    value = " ".join(value[:61].split()) + ("…" if len(value) > 61 else "")
    if not value.isprintable():
        value = "".join(letter if letter.isprintable() else "�" for letter in value)
    return f"“{value}”"


def _as_key(name: str) -> str:
    """A name as part of a question's key, which must be safe in an address."""
    key = name_key(name).encode(errors="replace")
    return key.decode() if key.isalpha() else f"0x{key.hex()}"


def check_count(sheets: int) -> None:
    """Refuse an import that holds too many characters."""
    if sheets > MAX_SHEETS:
        raise TooLarge(f"An import holds at most {MAX_SHEETS:,} characters. Split this one in parts.")


def check_line_count(lines: int) -> int:
    """Refuse an import that holds too many rows in all, or return the count."""
    if lines > MAX_LINES:
        raise TooLarge(f"An import holds at most {MAX_LINES:,} rows in all. Split this one in parts.")
    return lines


@dataclass
class Preview:
    """The sheets read from an import so far, with its questions, remarks and problems."""

    answers: Mapping[str, str] = field(default_factory=dict)
    has_attributes: bool = True
    for_gm: bool = True
    sheets: list[Sheet] = field(default_factory=list)
    questions: dict[str, Question] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)  # What was left out or assumed.
    problems: list[str] = field(default_factory=list)  # Any one stops the import.
    read_lines: list[ReadLine] = field(default_factory=list)
    lines: int = 0

    def __post_init__(self) -> None:
        self._known_row = cache(self._row)  # Most rows recur from sheet to sheet.

    def add(self, sheet: Sheet) -> None:
        """Add a sheet to the import, refusing if that makes too many characters or rows."""
        self.sheets.append(sheet)
        check_count(len(self.sheets))
        self.lines = check_line_count(self.lines + len(sheet.lines))

    def ask(
        self, key: str, label: str, options: Mapping[str, str], guess: str, hint: str = "", *, doubt: Doubt
    ) -> str:
        """Puts a question on the page, and returns its answer, or else the guess."""
        answer = self.answers[key] if self.answers.get(key) in options else ""
        self.questions.setdefault(key, Question(key, label, hint, options, guess, answer, doubt))
        return answer or guess

    def unanswered(self, doubt: Doubt = Doubt.OPEN) -> list[Question]:
        """The questions with no answer that are at least this doubtful."""
        return [each for each in self.questions.values() if each.doubt >= doubt and not each.answer]

    def guess_kind(self, name: str, numbers: list[str]) -> str:
        """Whether bare numbers under this name are more likely an attribute or a tracker."""
        ranks = all(n.isdecimal() and float(n) <= _LARGEST_LIKELY_RANK for n in numbers)
        tracked = headers.TRACKED.search(fold(name))
        return ATTRIBUTE if self.has_attributes and ranks and not tracked else TRACKER

    def _row(self, name: str, value: str, section: str) -> Line:
        """Make a sheet line of a name and value, asking which kind it is if the value leaves that open."""
        if amount := amount_in(name, value):
            label = f"What is {quoted(f'{name} {value}')}?"
            kind = self.ask(f"unit-{_as_key(name)}", label, AMOUNT_OR_SCORE, TRACKER, doubt=Doubt.OPEN)
            return line_from(name, amount if kind == TRACKER else value, kind)
        with refusals_at("value"):
            kind = kind_of(value, bare_number="")
        if not kind:
            guess = section if section in BARE_NUMBER else self.guess_kind(name, [value])
            key = f"number-{_as_key(name)}-{section}"
            kind = self.ask(key, name, BARE_NUMBER, guess, quoted(value), doubt=Doubt.SHOWN)
        return line_from(name, value, kind)

    def rows(self, typed: str, section: str = "", heading: str = "") -> Iterator[Line]:
        """The rows that written names and values make, asking where the notation does not say."""
        for line in read_rows(typed, lambda name, value: self._known_row(name, value, section)):
            yield clean_line(*line._replace(heading=heading)) if heading else line

    def is_rating(self, key: str, typed: str, otherwise: str) -> bool:
        """Asks whether these words are a rating. Until that is answered, they are taken for one."""
        options = {"rating": "An ability, attribute or tracker", "text": otherwise}
        return self.ask(key, f"What is {quoted(typed)}?", options, "rating", doubt=Doubt.OPEN) == "rating"

    def entries(self, typed: str, heading: str) -> Iterator[Line]:
        """The items of a list on one line or in one cell, and the ratings among them."""
        for part in headers.split_items(typed):
            shape = headers.shape_of(part)
            key = f"entry-{_as_key(headers.rating_name(part))}"
            if shape == headers.SURELY or (shape and self.is_rating(key, part, "An item in a list")):
                yield from self.rows(part, heading=heading)
            else:
                yield headers.read_item(part, heading)

    def with_aims(self, lines: list[Line]) -> Iterator[Line]:
        """One sheet's rows, asking of each item whose name reads as an aim of one of its ratings."""
        ratings = {name_key(line.name): line.name for line in lines if line.kind in RATINGS}
        for line in lines:
            aimed = None
            if line.kind == ITEM and not line.aim:
                with suppress(Refused):
                    aimed = read_aimed(line.name, ratings.values())
            if aimed and name_key(aimed[1].rating) in ratings:
                name, aim = aimed
                options = {"aimed": f"An item that rolls {aim.rating}", "name": "Only an item’s name"}
                guess = "aimed" if aim.dice else "name"
                if (
                    self.ask(f"aim-{_as_key(line.name)}", line.name, options, guess, doubt=Doubt.SHOWN)
                    == "aimed"
                ):
                    line = line._replace(name=name, aim=aim)
            yield line

    def remark_secret(self, place: str, secret: str) -> None:
        """Tells a GM that this text goes in the GM's note."""
        if self.for_gm:  # Anyone else is asked.
            self.remarks.append(f"{place} goes in the GM’s note, which only GMs can read: {quoted(secret)}.")

    def add_problem(self, problem: str) -> None:
        """Records a problem that stops the import. Too many end the reading."""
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
            self.add_problem(f"{place}: {refusal.message}")

    @property
    def digest(self) -> str:
        """A hash of the sheets, compared on saving so that nothing is imported unseen."""
        return hashlib.sha256(repr(self.sheets).encode()).hexdigest()
