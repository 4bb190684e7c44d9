"""A sheet's rows, ready to draw as a roller."""

from collections import defaultdict
from fractions import Fraction
from functools import cache, lru_cache
from itertools import accumulate
from typing import NamedTuple

from markupsafe import Markup

from campaigns.models import Campaign
from characters.logged import Reason
from characters.models import ABILITY, CONDITION, TRACKER, Row
from characters.rated import Rated, as_rolled, ratings_of, untrained
from common.errors import Refused
from common.macros import macros
from common.text import name_key
from rolls.previews import preview
from rolls.services.marks import Fumble, fumbles
from rolls.terms import Terms
from rules.notation import parse_ability, parse_rating, parse_score
from rules.scores import HUMAN, PIPS, SCALES
from rules.twodx import ABILITIES, DIFFICULTIES, AbilityRoll

Marks = dict[tuple[int, str], list[Fumble]]


class AimedItem(NamedTuple):
    """An item that rolls, with its rating as that will be rolled."""

    item: Row
    rated: Rated
    # Such as `Blades · 1d6+1`.
    detail: str


class SheetRows:
    """One character's rows, with each rating as it will be rolled."""

    def __init__(self, rows: list[Row]) -> None:
        self.all = rows
        ratings = ratings_of(rows)
        self.abilities = [rated for rated in ratings if rated.kind == ABILITY]
        self.attributes = [rated for rated in ratings if rated.kind != ABILITY]
        self.trackers = [row for row in rows if row.kind == TRACKER]

    @property
    def anything_else(self) -> Rated:
        """The rating that is rolled for an ability that is not on the sheet."""
        return as_rolled(untrained(), self.all)._replace(name="Anything else")

    def aimed(self, campaign: Campaign) -> list[AimedItem]:
        """The items that can be rolled. One whose rating has gone rolls 2d8, if the rules have abilities."""
        items = [(row, row.aim) for row in self.all if row.aim and row.quantity]
        named = {name_key(rated.name): rated for rated in self.attributes + self.abilities} if items else {}
        found = []
        for item, aim in items:
            rated = named.get(name_key(aim.rating))
            if rated or campaign.has_abilities:
                rated = rated or as_rolled(untrained(aim.rating), self.all)
                found.append(AimedItem(item, rated, " · ".join(filter(None, [rated.name, aim.does]))))
        return found

    def particular(self, rated: Rated) -> list[Reason]:
        """The effects on a rating, less the conditions that bear on every rating, which are said once."""
        general = {row.name for row in self.all if row.kind == CONDITION and row.effect and not row.effect.on}
        return [reason for reason in rated.reasons if reason.kind != CONDITION or reason.name not in general]

    @property
    def gauges(self) -> list[Row]:
        """The trackers, starting with those that can be drawn as bars."""
        return sorted(self.trackers, key=lambda row: not row.maximum)

    @property
    def foremost(self) -> list[Rated]:
        """The best ratings first, so that a row with room for only a few shows both rule sets.

        It goes by the sheet, so that a condition moves no button.
        """
        abilities = sorted(self.abilities, key=lambda rated: -sum(parse_ability(rated.sheet).dice))
        attributes = sorted(self.attributes, key=lambda rated: -parse_score(rated.sheet).on(SCALES[0]).steps)
        return [*abilities[:2], *attributes[:1], *abilities[2:], *attributes[1:]]


def on_human_scale(value: str) -> str:
    """A phrase that gives a score converted to human scale, with "About" if that loses some."""
    score = parse_score(value)
    human = score.on(HUMAN)
    if not human.rank:
        return "Under 1 on human scale"
    figure = f"{human.rank:,}{PIPS[human.pips]}" if human.rank < 10**9 else f"{human.rank:.1e}"
    return f"{'About ' if score.loses_on(HUMAN) else ''}{figure} on human scale"


@lru_cache(maxsize=2048)  # Drawing each again would add a sixth to the table.
def rating_cell(value: str, terms: Terms, macro: str = "cell") -> Markup:
    """Draw a rating with its odds under these terms. It depends on no reader, so it is cached."""
    rating = parse_rating(value)
    try:
        odds = preview(terms.roll_for(rating))
    except Refused:
        odds = None
    rolled = terms.adjusted(rating)
    return Markup(getattr(macros("rolls/_roller.html"), macro)(rolled, rolled != rating, odds))


@cache  # Every load of the table carries it.
def odds_by_dice() -> dict[str, list[list[str | int]]]:
    """For each pair of dice at each difficulty: the chance, then where each band of its bar starts."""

    def odds(roll: AbilityRoll) -> list[str | int]:
        """The roll's chance as text, then the percentage at which each possible outcome starts."""
        shown = preview(roll)
        shares = [share for share in shown.odds.values() if share]
        return [shown.figure, *(round(100 * start) for start in accumulate(shares[:-1], initial=Fraction()))]

    return {str(dice): [odds(AbilityRoll(dice, each)) for each in DIFFICULTIES] for dice in ABILITIES}


def marks_by_row(campaign: Campaign) -> Marks:
    """The campaign's fumble marks, grouped by character and row."""
    marks = defaultdict(list)
    for mark in fumbles(campaign):
        marks[mark.character_id, mark.row].append(mark)
    return dict(marks)
