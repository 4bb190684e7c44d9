"""Telling a writer why a line that is nearly prep will stay as text."""

import re

from campaigns.models import Seat
from characters.models import ABILITY
from common.markdown.drawn import tree_of
from common.text import name_key
from table.prep.asks import asks_in
from table.prep.cues import Finder
from table.prep.decorating import runs_with_rolls
from table.prep.lines import Known
from world.prose import prose
from world.services import blank_note

# It is asked at each pause in typing.
MOST_READ = 60_000
MOST_HINTS = 8
_IN_OTHER_WORDS = re.compile(r"\b(\w+) \(?(?i:difficulty|target|dc) (\d{1,3})\b\)?")


def hints_for(seat: Seat, text: str) -> list[tuple[str, str]]:
    """Each line or roll in a text that comes close, with what is wrong."""
    tree = tree_of(prose(text[:MOST_READ], seat, blank_note(seat), offers=False))
    finder = Finder(Known(seat))
    finder.read(tree)
    hints = finder.near_misses
    for run in map(str, runs_with_rolls(tree)):
        hints += [
            (run[ask.start : ask.end], ask.problem) for ask in asks_in(run, finder.known) if ask.problem
        ]
    for found in _IN_OTHER_WORDS.finditer(tree.get_text()):
        if finder.known.has_row(found[1]):
            sign = "vs" if (ABILITY, name_key(found[1])) in finder.known.rows else ">="
            hints.append((found[0], f"Write it as {found[1]} {sign} {found[2]}."))
    return list(dict.fromkeys(hints))[:MOST_HINTS]
