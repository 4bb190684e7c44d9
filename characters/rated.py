"""A sheet's ratings as they will be rolled. Nothing here makes a query."""

from collections.abc import Iterable
from typing import NamedTuple

from characters.logged import Reason
from characters.models import ABILITY, RATINGS, Row
from rules.effects import with_pips, with_steps
from rules.notation import Rating, parse_rating
from rules.twodx import UNTRAINED, Ability


class Rated(NamedTuple):
    """A rating after its effects, and before any adjustment for one roll."""

    key: str
    kind: str
    name: str
    heading: str
    value: str
    # The value on the sheet.
    sheet: str
    reasons: tuple[Reason, ...] = ()

    @property
    def rating(self) -> Rating:
        """The value parsed as an ability or a score."""
        return parse_rating(self.value)


def untrained(name: str = "") -> Row:
    """An ability that is not on the sheet."""
    return Row(key="", kind=ABILITY, name=name, value=str(UNTRAINED))


def changed_by(rating: Rating, reasons: Iterable[Reason]) -> Rating:
    """The rating after these effects."""
    by = sum(reason.steps + reason.pips for reason in reasons)
    return with_steps(rating, by) if isinstance(rating, Ability) else with_pips(rating, by)


def as_rolled(row: Row, rows: Iterable[Row]) -> Rated:
    """A row's rating after the effects in force. `rows` are the character's, or just those with effects."""
    reasons = []
    for source in rows:
        effect = source.effect
        if effect and source.in_force and effect.covers(row.name):
            steps, pips = (effect.steps, 0) if row.kind == ABILITY else (0, effect.pips)
            if steps or pips:
                facts = {"name": source.name, "kind": source.kind, "steps": steps, "pips": pips}
                reasons.append(Reason.model_validate(facts))
    value = str(changed_by(row.rating, reasons)) if reasons else row.value
    return Rated(row.key, row.kind, row.name, row.heading, value, row.value, tuple(reasons))


def ratings_of(rows: Iterable[Row]) -> list[Rated]:
    """Every ability and attribute among one character's rows, in their order."""
    rows = list(rows)
    sources = [row for row in rows if row.in_force]
    return [as_rolled(row, sources) for row in rows if row.kind in RATINGS]
