"""Reading one line of prep as opponents or a clock, and saying why one that comes close is neither."""

import re
from functools import cached_property
from typing import NamedTuple

from campaigns.models import Seat
from characters import shorthand
from characters.models import ABILITY, ATTRIBUTE, HIDDEN, TRACKER, Character, Row
from characters.services.template import starting_lines
from characters.sheets import Line
from common import text
from common.errors import Refused
from scenes.clocks.kinds import FEWEST_SEGMENTS, MOST_SEGMENTS
from scenes.clocks.services import clean_name
from scenes.services import extras
from scenes.services.extras import Extras

_CLOCK = re.compile(r"clock ?[:：] ?(.*)", re.IGNORECASE)
_NAME_AND_SIZE = re.compile(r"(.+?) ?[,，(] ?(\d{1,4})(?: segments)?\)?\.?", re.IGNORECASE)
_DASH = re.compile(r" [-–] | ?— ?")
_VALUED = (ABILITY, ATTRIBUTE, TRACKER)
_MOST_WORDS_IN_A_NAME = 6
_MOST_WORDS_IN_A_ROW = 3
_ENDS_A_CLAUSE = re.compile(r"[!?;]|\w{4}\. ")
# What stands before dice or a number in a sentence, as in `Trap: Damage 2d6` or `Check: Notice vs 3`.
_NO_RATING = re.compile(r"\b(?:vs|rolls?|takes?|deals?|loses?|gains?|damage|heals?|page|dc)\b", re.IGNORECASE)


class NewClock(NamedTuple):
    name: str
    segments: int


class Known:
    """The names that a campaign knows, each read when it is first wanted."""

    def __init__(self, seat: Seat) -> None:
        self.seat = seat

    @cached_property
    def rows(self) -> dict[tuple[str, str], str]:
        """The names of the rows on its sheets and in its starting list, by kind and key."""
        campaign = self.seat.campaign
        in_play = Row.objects.filter(character__campaign=campaign, character__retired=False, kind__in=_VALUED)
        named = [(line.kind, line.name) for line in starting_lines(campaign)]
        named += in_play.order_by().values_list("kind", "name").distinct()
        return {(kind, text.name_key(name)): name for kind, name in named}

    def has_row(self, name: str) -> bool:
        return any((kind, text.name_key(name)) in self.rows for kind in _VALUED)

    @cached_property
    def npcs(self) -> dict[str, int]:
        """The ids of the NPCs in its roster, by their names' keys."""
        listed = extras.roster(self.seat).filter(seat=None).values_list("name", "pk")
        return {text.name_key(name): pk for name, pk in listed}


def read_clock(line: str) -> NewClock | None:
    """Read `Clock: The roof catches, 6`. Refuses a line that only starts like it."""
    if not (found := _CLOCK.fullmatch(line)):
        return None
    if not (parts := _NAME_AND_SIZE.fullmatch(found[1])):
        raise Refused("End it with a comma and its number of segments, as in Clock: The roof catches, 6.")
    if not FEWEST_SEGMENTS <= int(parts[2]) <= MOST_SEGMENTS:
        raise Refused(f"A clock has from {FEWEST_SEGMENTS} to {MOST_SEGMENTS} segments.")
    return NewClock(clean_name(parts[1]), int(parts[2]))


def read_opponents(line: str, known: Known, *, hidden: bool = False) -> Extras | None:
    """Read a line as Add NPCs does, unless it is prose. Refuses one that was surely meant, but is wrong."""
    name, copies, rows = extras.read_line(line)
    if len(line) > text.LINE or not 0 < len(name.split()) <= _MOST_WORDS_IN_A_NAME:
        return None
    shown = HIDDEN if hidden else None
    if not rows:
        if copies is None or (pk := known.npcs.get(text.name_key(name))) is None:
            return None
        read = extras.from_roster(Character.objects.get(pk=pk), copies, shown, together=True)
    elif _ENDS_A_CLAUSE.search(name) or not re.search(r"\d", rows):
        return None
    else:
        try:
            read = extras.from_line(known.seat, line, shown, together=True)
        except Refused:
            if copies is None and not _has_known_row(rows, known):
                return None
            raise
    assert isinstance(read, Extras)
    if copies is None and not _is_a_sheet(read, known):
        return None
    extras.check_size([read])
    return read


def _has_known_row(rows: str, known: Known) -> bool:
    """Whether a row's name and something like a value, as in `Blades 2d7`, start the text or stand alone."""
    found = re.finditer(r"^(\D{1,40}?) d?\d|, ([^\d,]{1,40}) d?\d[^\s,]*(?=,|$)", rows)
    return any(known.has_row(each[1] or each[2]) for each in found)


def check_for_dash(line: str, known: Known) -> None:
    """Refuse a line that would be opponents or a clock if its first dash were a colon."""
    if ":" in line or (mended := _DASH.sub(": ", line, count=1)) == line:
        return
    if read_clock(mended) or read_opponents(mended, known):
        raise Refused("Put a colon in place of its dash.")


def _is_a_sheet(read: Extras, known: Known) -> bool:
    """Whether rows that could be read are surely a character's, and not a price list or a sentence."""
    rows = [row for row in read.sheet.lines if row.kind in _VALUED]
    if any(_NO_RATING.search(row.name) and not known.has_row(row.name) for row in rows[:1]):
        return False
    return any(known.has_row(row.name) or _looks_like_a_rating(row) for row in rows)


def _looks_like_a_rating(row: Line) -> bool:
    """Whether a row has a short name with a capital, and dice, a pip or a maximum."""
    is_named = len(row.name.split()) <= _MOST_WORDS_IN_A_ROW and not row.name[0].islower()
    return is_named and bool(row.maximum or shorthand.NOTATION.search(row.value))
