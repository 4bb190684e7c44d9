"""The terms of a roll: everything chosen besides the rating itself."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from campaigns.models import Campaign
from characters.models import ABILITY
from common import text
from common.errors import Refused
from rolls.call_kinds import CalledTerms
from rules.d2 import AttributeTest, Target
from rules.effects import with_pips
from rules.notation import Rating, parse_scale, parse_score, parse_target
from rules.scores import HUMAN, Score
from rules.twodx import EASIEST, HARDEST, SIDES, Ability, AbilityRoll

MODES = ("none", "target", "against")
_RANGES = {"difficulty": (EASIEST, HARDEST), "small": (-3, 3), "large": (-3, 3), "pips": (-99, 99)}


class Terms(NamedTuple):
    difficulty: int = 2
    mode: str = "none"
    # As typed, and read only for an attribute, so that a slip here does not stop a 2dX roll.
    against: str = ""
    scale: str = HUMAN
    on: str = ""
    # For this roll only: steps of the smaller and the larger die, and pips.
    small: int = 0
    large: int = 0
    pips: int = 0

    @classmethod
    def sent(cls, data: Mapping[str, Any]) -> "Terms":
        """Read and check the terms in a form's or a request's data."""
        given: dict[str, Any] = {name: str(data[name]) for name in cls._fields if data.get(name)}
        for name, (low, high) in _RANGES.items():
            if name in given:
                given[name] = text.whole_number(given[name], field=name, low=low, high=high)
        for name in ("scale", "on"):
            if name in given:
                with text.refusals_at(name):
                    given[name] = parse_scale(given[name])
        text.one_of(given.get("mode", "none"), MODES, field="mode")
        given["against"] = text.clean(given.get("against", ""), field="against")
        return cls(**given)

    @classmethod
    def at(cls, campaign: Campaign, data: Mapping[str, Any]) -> "Terms":
        """Read terms as `sent` does, with the live scene's difficulty and target for any left out."""
        standing: dict[str, Any] = {"difficulty": campaign.difficulty}
        if campaign.target and not data.get("mode"):
            target = parse_target(campaign.target)
            standing |= {"mode": "target", "against": str(target.number), "scale": target.scale}
        return cls.sent({name: data.get(name) or standing.get(name) for name in cls._fields})

    def chosen(self) -> dict[str, Any]:
        """The terms that differ from the defaults."""
        return {name: value for name, value in self._asdict().items() if value != self._field_defaults[name]}

    def differences_from(self, usual: "Terms") -> dict[str, Any]:
        """Return the terms that a page must send to get its odds, given the `usual` ones.

        The difficulty is left out, since a page already has the odds of every difficulty.
        """
        chosen = self.chosen() | {"mode": self.mode}
        same = (self.against, self.scale) == (usual.against, usual.scale) or self.mode == "none"
        unsaid = ["difficulty", *(["mode", "against", "scale"] if same and self.mode == usual.mode else [])]
        return {name: value for name, value in chosen.items() if name not in unsaid}

    def with_pips(self, score: Score) -> Score:
        """The score with these terms' pips added."""
        return with_pips(score, self.pips)

    def adjusted(self, rating: Rating) -> Rating:
        """Return a rating with these terms' die steps or pips applied.

        It stops at each end of the range, since one adjustment may serve a whole party.
        """
        if isinstance(rating, Score):
            return self.with_pips(rating)
        places = (SIDES.index(rating.small) + self.small, SIDES.index(rating.large) + self.large)
        return Ability.of(*(SIDES[max(0, min(place, len(SIDES) - 1))] for place in places))

    def opposition(self) -> Score | Target | None:
        """Parse the target or opposing score, or return None if there is neither."""
        if self.mode == "none":
            return None
        with text.refusals_at("against"):
            return (parse_target if self.mode == "target" else parse_score)(self.against, self.scale)

    @property
    def problem(self) -> str:
        """Why attributes have no odds under these terms, if they have none."""
        try:
            self.opposition()
        except Refused as refusal:
            return refusal.message
        return ""

    @property
    def opposing_scale(self) -> str:
        """The scale of the target or opposing score. A letter typed with it overrules the menu."""
        with suppress(Refused):
            if opposition := self.opposition():
                return opposition.scale
        return self.scale

    def roll_for(self, rating: Rating) -> AbilityRoll | AttributeTest:
        """The roll that a rating makes on these terms."""
        rating = self.adjusted(rating)
        if isinstance(rating, Ability):
            return AbilityRoll(rating, self.difficulty)
        opposition = self.opposition()
        with text.refusals_at("on"):
            return AttributeTest(rating, opposition, self.on or None)

    def for_log(self, kind: str) -> CalledTerms:
        """Return the terms that apply to this kind of rating, as a call's entry stores them."""
        if kind == ABILITY:
            return CalledTerms(difficulty=self.difficulty, small=self.small, large=self.large)
        opposition = self.opposition()
        return CalledTerms(
            target=str(opposition) if isinstance(opposition, Target) else "",
            against=str(opposition) if isinstance(opposition, Score) else "",
            pips=self.pips,
            on=self.on,
        )
