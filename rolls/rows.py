"""A sheet's rows, ready to draw as a roller."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from markupsafe import Markup

from campaigns.models import Campaign
from characters.models import ABILITY, ITEM, TRACKER, Character, Row
from common.errors import Refused
from common.macros import macros
from rolls.previews import preview
from rolls.services.marks import Fumble, fumbles
from rolls.terms import Terms
from rules.notation import parse_rating, parse_score
from rules.scores import HUMAN, PIPS


class SheetRows:
    def __init__(self, rows: Iterable[Row] = ()) -> None:
        # Ratings are (key, name, value, heading): a sheet has many, and templates unpack tuples fastest.
        self.abilities: list[tuple[str, str, str, str]] = []
        self.attributes: list[tuple[str, str, str, str]] = []
        self.trackers: list[Row] = []
        self.lists: dict[str, list[Row]] = {}
        for row in rows:
            self.add(row)

    def add(self, row: Row) -> None:
        if row.kind == ITEM:
            self.lists.setdefault(row.heading, []).append(row)
        elif row.kind == TRACKER:
            self.trackers.append(row)
        else:
            ratings = self.abilities if row.kind == ABILITY else self.attributes
            ratings.append((row.key, row.name, row.value, row.heading))


def on_human_scale(value: str) -> str:
    score = parse_score(value)
    human = score.on(HUMAN)
    figure = f"{human.rank:,}{PIPS[human.pips]}" if human.rank < 10**9 else f"{human.rank:.1e}"
    return f"{'About ' if score.loses_on(HUMAN) else ''}{figure} on human scale"


@lru_cache(maxsize=2048)
def rating_cell(value: str, terms: Terms) -> Markup:
    """A pure function of notation, so it can be kept without regard to who asked."""
    rating = parse_rating(value)
    try:
        odds = preview(terms.roll_for(rating))
    except Refused:
        odds = None
    rolled = terms.adjusted(rating)
    return Markup(macros("_dice.html").cell(rolled, rolled != rating, odds))


def problem_with(terms: Terms) -> str:
    """Why attributes have no odds under these terms, if they have none."""
    try:
        terms.opposition()
    except Refused as refusal:
        return refusal.message
    return ""


def marks_by_row(
    campaign: Campaign, character: Character | None = None
) -> dict[tuple[int, str], list[Fumble]]:
    marks = defaultdict(list)
    for mark in fumbles(campaign, character):
        marks[mark.character_id, mark.row].append(mark)
    return dict(marks)
