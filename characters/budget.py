"""The building budget: how far a sheet's ratings may stand above the starting list for nothing."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from campaigns.models import Campaign
from characters.models import ABILITY, ATTRIBUTE
from characters.services.template import starting_lines
from characters.sheets import STARTING, Line
from common.text import name_key
from rules.notation import Rating, parse_ability, parse_score
from rules.scores import Score
from rules.twodx import UNTRAINED

UNITS = {ABILITY: "step", ATTRIBUTE: "pip"}


def _rating(kind: str, value: str) -> Rating:
    """Parse a row's value as an ability or a score, according to its kind."""
    return parse_ability(value) if kind == ABILITY else parse_score(value)


def scale_of(line: Line) -> str:
    """An attribute's scale letter. An ability has none."""
    return parse_score(line.value).scale if line.kind == ATTRIBUTE else ""


@dataclass(frozen=True)
class Budget:
    """A campaign's steps for abilities, or its pips for attributes."""

    kind: str
    size: int
    # The starting list's ratings of this kind, by the key of each name.
    listed: Mapping[str, Rating]

    @property
    def unit(self) -> str:
        """The name of what this budget is counted in."""
        return UNITS[self.kind]

    def start(self, name: str) -> Rating:
        """The rating that a row of this name starts at, which costs nothing."""
        return self.listed.get(name_key(name)) or _rating(self.kind, STARTING[self.kind])

    def lists(self, name: str) -> bool:
        """Whether the starting list has a rating of this name."""
        return name_key(name) in self.listed

    def is_on_scale(self, line: Line) -> bool:
        """Whether a rating is on the scale that it starts on. No number of pips buys another."""
        start = self.start(line.name)
        return not isinstance(start, Score) or scale_of(line) == start.scale

    def rewards_weakness(self, line: Line) -> bool:
        """Whether going below the start gives anything back. Anyone could invent weaknesses without end."""
        return self.lists(line.name) and self.is_on_scale(line)

    def spent_on(self, sheet: Iterable[Line]) -> int:
        """The steps or pips by which these rows stand above their starts."""
        spent = 0
        for line in sheet:
            if line.kind == self.kind:
                above = _rating(self.kind, line.value).steps - self.start(line.name).steps
                spent += above if self.rewards_weakness(line) else max(above, 0)
        return spent

    def left(self, sheet: Iterable[Line]) -> int:
        """What a sheet with these rows has yet to spend. It is negative for one that is past the budget."""
        lines = {name_key(line.name): line for line in sheet if line.kind == self.kind}
        left = self.size - self.spent_on(lines.values())
        if self.kind == ABILITY:  # One that is left off the sheet rolls untrained, which may beat its start.
            absent = (start for name, start in self.listed.items() if name not in lines)
            left -= sum(max(UNTRAINED.steps - start.steps, 0) for start in absent)
        return left


def budgets_of(campaign: Campaign) -> dict[str, Budget]:
    """The campaign's building budgets, by the kind of rating."""
    lines = starting_lines(campaign)
    return {
        kind: Budget(
            kind,
            size,
            {name_key(line.name): _rating(kind, line.value) for line in lines if line.kind == kind},
        )
        for kind, size in ((ABILITY, campaign.starting_steps), (ATTRIBUTE, campaign.starting_pips))
    }
