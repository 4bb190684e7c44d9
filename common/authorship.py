"""Who wrote each word of a text that several people have edited.

A line that rewrites an earlier one keeps the earlier writer's words, even those whose spelling it mends.
"""

import re
import string
import sys
from collections.abc import Callable, Iterable
from difflib import SequenceMatcher
from functools import cached_property

from common.secret_blocks import eraser

# How much of a line, or of a word, must be found in another for one to be a rewriting of the other.
ALIKE = 0.6
# The most earlier lines that one line is compared with word by word.
_MOST_SOURCES = 4
# A longer run of replaced words is new writing, and no correction.
_MOST_CORRECTED = 8
# Words this short share too few letters with their corrections, as "is" and "was" do.
_SHORT = 3

_WORD = re.compile(r"\[\[.*?\]\]|[^\s|]+")
# The marks that make a line a quote or a secret have no writer, so they are never erased.
_OPENING = re.compile(r"(?:[\s>*+\-\d.)]*>\s*(?:\[![^\]]*\][+-]?)?)?")
_MARKS = string.punctuation + "…"


def lines_of(text: str) -> list[str]:
    """The distinct lines that are not blank, without their margins."""
    return list(dict.fromkeys(filter(None, map(str.strip, text.split("\n")))))


def _words_in(line: str) -> list[re.Match[str]]:
    """The words of a line, leaving out its opening quote markup and bare punctuation."""
    opening = _OPENING.match(line)
    return [word for word in _WORD.finditer(line, opening.end() if opening else 0) if word[0].strip(_MARKS)]


class _Line:
    """A line's words, and who wrote each."""

    def __init__(self, text: str, writer: str) -> None:
        self.writer = writer
        self.words = [word[0].strip(_MARKS).casefold() for word in _words_in(text)]
        self.writers = [writer] * len(self.words)
        self.letters = sum(map(len, self.words))

    @cached_property
    def triples(self) -> set[str]:
        """Every run of three characters in the line's words, joined without spaces."""
        joined = "".join(self.words)
        return {joined[start : start + 3] for start in range(max(1, len(joined) - 2))}

    def overlap(self, other: "_Line") -> float:
        """Return the share of three-letter runs in common: a quick way to choose lines to compare."""
        return len(self.triples & other.triples) / min(len(self.triples), len(other.triples))

    def inherit(self, earlier: Iterable["_Line"]) -> None:
        """Gives each word that comes from one of these lines back to its writer."""
        likely = sorted((line for line in earlier if self.overlap(line) > ALIKE / 2), key=self.overlap)
        for source in likely[-_MOST_SOURCES:]:  # The likeliest is last, so it overrides.
            kept = _kept_words(source.words, self.words)
            if sum(len(self.words[place]) for place in kept) >= ALIKE * min(source.letters, self.letters):
                for place, origin in kept.items():
                    self.writers[place] = source.writers[origin]


def _kept_words(old: list[str], new: list[str]) -> dict[int, int]:
    """The place in `old` of each word of `new` that was there, as it is or misspelt."""
    kept: dict[int, int] = {}
    for step, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if step == "equal":
            kept.update(zip(range(c, d), range(a, b), strict=True))
        elif step == "replace" and b - a <= _MOST_CORRECTED:
            if d - c <= _MOST_CORRECTED and _corrects("".join(old[a:b]), "".join(new[c:d])):
                kept.update({place: min(a + place - c, b - 1) for place in range(c, d)})
            else:  # A correction may stand at either end of something new.
                for origins, places in (
                    (range(a, b), range(c, d)),
                    (range(b - 1, a - 1, -1), range(d - 1, c - 1, -1)),
                ):
                    pairs = zip(places, origins, strict=False)
                    kept.update({place: at for place, at in pairs if _likeness(old[at], new[place]) >= ALIKE})
    return kept


def _corrects(old: str, new: str) -> bool:
    """Whether `new` could be a correction of `old`: both are very short, or they are alike."""
    return max(len(old), len(new)) <= _SHORT or _likeness(old, new) >= ALIKE


def _likeness(old: str, new: str) -> float:
    """How alike two texts are, from 0 to 1."""
    return SequenceMatcher(None, old, new).ratio()


class Authorship:
    """Works out who wrote each word of a text, so that one writer's words can be erased.

    `kept` holds the whole text at each time that is still known, oldest first.

    `added` holds each writer with the lines that they stored, oldest first. A line is its first writer's.
    """

    def __init__(self, kept: Iterable[str], added: Iterable[tuple[str, str]]) -> None:
        # Versions of a long text share most of their lines.
        texts = [list(map(sys.intern, lines_of(text))) for text in kept]
        first_kept: dict[str, int] = {}
        for place, text in enumerate(texts):
            for line in text:
                first_kept.setdefault(line, place)
        self._lines: dict[str, _Line] = {}
        for writer, stored in added:
            new = {line: _Line(line, writer) for line in lines_of(stored) if line not in self._lines}
            replaced = {place: self._replaced(texts, place) for place in {first_kept.get(t, 0) for t in new}}
            for line, parsed in new.items():
                parsed.inherit(replaced[first_kept.get(line, 0)])
            self._lines |= new

    def _replaced(self, texts: list[list[str]], place: int) -> list[_Line]:
        """The known lines that went as the text at `place` came. Before the oldest, any of them may have."""
        stayed = set(texts[place])
        before = texts[place - 1] if place else self._lines
        return [self._lines[line] for line in before if line not in stayed and line in self._lines]

    def without(self, goes: Callable[[str, str], bool], text: str) -> str:
        """The text with an ellipsis for each run of words that go, or nothing if they all do.

        `goes` is asked of each word's writer and line.
        """
        whole = set()
        lines = []
        for line in text.split("\n"):
            known = self._lines.get(line.strip())
            writers = known.writers or [known.writer] if known else []
            theirs = [goes(writer, line.strip()) for writer in writers] or [False]
            if all(theirs):
                whole.add(line.strip())
            lines.append(_cut(line, theirs) if any(theirs) and not all(theirs) else line)
        return eraser(whole)("\n".join(lines)) if whole else "\n".join(lines)


def _cut(line: str, theirs: list[bool]) -> str:
    """Replace each run of the words that are flagged in `theirs` with an ellipsis."""
    left = ""
    reached = 0
    cutting = False
    for word, goes in zip(_words_in(line), theirs, strict=True):
        between = line[reached : word.start()]
        if not (goes and cutting and between.isspace()):
            left += between + ("…" if goes else word[0])
        reached = word.end()
        cutting = goes
    return left + line[reached:]
