"""Finding the rolls that a sentence of prep names, such as `Notice vs 3`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from characters.models import ABILITY, ATTRIBUTE
from common.text import name_key
from rules.twodx import DIFFICULTIES, EASIEST, HARDEST
from table.prep.lines import Known

_SIGN = r"(?P<sign>\b[vV][sS]\.?|>=|≥)"
# A lone I may start the next sentence, so it is a scale only where nothing follows it.
_NUMBER = r"(?P<number>\d{1,3}(?:\+[h1])?(?: [A-HJ-Z]\b| I(?=[.,;:)\]]| ?$))?)(?![\w/+]|[.,]\d)"
TERMS = re.compile(rf"{_SIGN} ?{_NUMBER}")
_COMMAND = re.compile(r"\[\[/r(?:oll)? (?P<roll>[^\[\]#|]{1,120})(?:[#|](?P<task>[^\[\]]{0,500}))?\]\]")
_ANY = re.compile(f"{_COMMAND.pattern}|{TERMS.pattern}")
_WORD = re.compile(r"[^\W\d][\w'’-]*")
_LONGEST_NAME = 60


class Ask(NamedTuple):
    """A roll, and where its words stand in their text. One with a `problem` cannot be asked for."""

    start: int
    end: int
    rating: str
    kind: str = ""
    # What it is rolled against, as it was written and as the Ask card takes it.
    written: str = ""
    terms: tuple[str, str] | None = None
    task: str = ""
    problem: str = ""


def asks_in(words: str, known: Known) -> Iterator[Ask]:
    """Yield the rolls in a run of text, and what would be rolls but for a problem."""
    reached = 0
    for found in _ANY.finditer(words):
        ask = _commanded(found, known) if found["roll"] else _in_a_sentence(found, reached, known)
        if ask:
            reached = ask.end
            yield ask


def _commanded(found: re.Match[str], known: Known) -> Ask | None:
    """Read `[[/r Haggle vs 2 # the toll]]`. Dice alone, as in `[[/r 2d6]]`, ask for no rating."""
    terms = TERMS.search(found["roll"])
    name = found["roll"][: terms.start() if terms else None].strip()
    if not _WORD.match(name) or re.match(r"d[\d%]|df\b|sum\b", name, re.IGNORECASE):
        return None
    campaign = known.seat.campaign
    is_target = bool(terms and terms["sign"] in (">=", "≥"))
    usual = ATTRIBUTE if campaign.has_attributes and (is_target or not campaign.has_abilities) else ABILITY
    kind, name = _rating(name, known, is_target) or (usual, name)
    ask = Ask(*found.span(), name, kind, task=(found["task"] or "").strip())
    return _with_terms(ask, terms) if terms else ask


def _in_a_sentence(terms: re.Match[str], reached: int, known: Known) -> Ask | None:
    """Read the longest name of a rating that stands just before `vs 3` or `>= 5`."""
    before = terms.string[: terms.start()].rstrip()
    starts = [word.start() for word in _WORD.finditer(before, max(reached, len(before) - _LONGEST_NAME))]
    for start in starts:
        if rating := _rating(before[start:], known, terms["sign"] in (">=", "≥")):
            if rating[0] == ABILITY and terms["number"].endswith(" A"):  # It has no scale, so that is a word.
                terms = TERMS.match(terms.string, terms.start(), terms.end() - len(" A")) or terms
            return _with_terms(Ask(start, terms.end(), rating[1], rating[0]), terms)
    last = before[starts[-1] :] if starts else ""
    if not (last.istitle() and _WORD.fullmatch(last)):
        return None
    problem = f"No sheet has {last}. To ask for it anyway, write [[/r {last} {terms[0]}]]."
    return Ask(starts[-1], terms.end(), last, problem=problem)


def _rating(name: str, known: Known, is_target: bool) -> tuple[str, str] | None:
    """The kind and the spelling of the campaign's rating of this name, if it has one."""
    for kind in (ATTRIBUTE, ABILITY) if is_target else (ABILITY, ATTRIBUTE):
        if spelt := known.rows.get((kind, name_key(name))):
            return kind, spelt
    return None


def _with_terms(ask: Ask, terms: re.Match[str]) -> Ask:
    """Give a roll its difficulty, its target or the score that opposes it."""
    number = terms["number"]
    is_target = terms["sign"] in (">=", "≥")
    ask = ask._replace(written=f"{'≥' if is_target else 'vs'} {number}")
    if ask.kind == ATTRIBUTE:
        return ask._replace(terms=("target" if is_target else "against", number))
    if is_target or number not in map(str, DIFFICULTIES):
        advice = f"with a difficulty from {EASIEST} to {HARDEST}, as in {ask.rating} vs 3"
        return ask._replace(problem=f"{ask.rating} is an ability. Write it {advice}.")
    return ask._replace(terms=("difficulty", number))
