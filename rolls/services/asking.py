"""Asking with one tap. A tap is easily made twice, so what is already being waited for is not asked again."""

from collections.abc import Sequence

from campaigns.log.pen import Pen
from campaigns.models import Role
from characters.models import ABILITY, ATTRIBUTE, RATINGS, Row
from common import text
from common.errors import Conflict
from rolls.kinds import Called
from rolls.models import Call
from rolls.services import calls
from rolls.services.rolling import Attempt


def kind_called(pen: Pen, rating: str, characters: Sequence[str]) -> str:
    """An ability, since anyone can roll one, unless these characters have the name only as an attribute."""
    rows = Row.objects.filter(
        character__campaign=pen.campaign,
        character__key__in=filter(str.isalnum, characters),
        name_key=text.name_key(calls.rating_name(rating)),
        kind__in=RATINGS,
    )
    kinds = set(rows.values_list("kind", flat=True))
    return ATTRIBUTE if kinds == {ATTRIBUTE} or not (kinds or pen.campaign.has_abilities) else ABILITY


def ask_again(pen: Pen) -> Call:
    """The last call or contest, on the same terms, for those of its characters who are still in play."""
    pen.require(Role.GM)
    last = pen.campaign.calls.order_by("pk").last()
    if last is None:
        raise Conflict("There is no call to repeat yet.")
    asks = list(last.asks.filter(character__retired=False).select_related("character"))
    if len(asks) < (2 if last.contest else 1):
        raise Conflict("Those whom the last call asked are no longer in play.")
    told = pen.campaign.entries.get(seq=asks[0].seq)
    attempt = Attempt(told.words.get("task", ""), asks[0].seen_by)
    if last.contest:
        first, second = (calls.Side(ask.character.key, ask.rating, ask.terms.pips) for ask in asks)
        return calls.start_contest(pen, sides=(first, second), on=last.on, attempt=attempt, once=True)
    return calls.call_for(
        pen,
        characters=[ask.character.key for ask in asks],
        kind=last.kind,
        rating=asks[0].rating,
        # An ask's own scale may be one that the call worked out.
        terms=asks[0].terms._replace(on=told.facts_as(Called).chosen.on),
        attempt=attempt,
        clock=last.clock,
        once=True,
    )
