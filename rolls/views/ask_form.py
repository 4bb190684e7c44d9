"""What the Ask card sends, both to ask and to learn the odds."""

from typing import NamedTuple

from django.http import QueryDict

from campaigns.models import Campaign
from rolls.services.calls import Side
from rolls.terms import MODES, Terms


class AskForm(NamedTuple):
    """The roll that a GM has chosen. Its kind is empty if its name was typed."""

    kind: str
    rating: str
    terms: Terms
    # The other side, if it is a contest.
    rival: Side | None

    @classmethod
    def read(cls, campaign: Campaign, sent: QueryDict) -> "AskForm":
        """Read the card's fields. The scene's difficulty and target stand in for any that are left out."""
        kind, _, rating = sent.get("listed", "").partition(":")
        if not rating:
            kind = sent.get("kind", "")
            rating = sent.get("rating", "")
        versus = sent.get("versus", "")
        if versus in MODES:
            mode = versus if sent.get("against", "").strip() else "none"
            return cls(kind, rating, Terms.at(campaign, sent.dict() | {"mode": mode}), None)
        pips = Terms.sent({"pips": sent.get("their_pips")}).pips
        rival = Side(versus, sent.get("their_rating") or rating, pips) if versus else None
        return cls(kind, rating, Terms.at(campaign, sent), rival)
