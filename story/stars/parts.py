"""The live part that is an entry's stars."""

from campaigns.access import names
from campaigns.live.parts import Reader, part
from common.macros import macros
from rolls.cards.markup import CardContext
from story.parts import seq_in
from story.stars.counting import stars_for
from story.stars.services import as_it_stands


@part("stars", "stars:*", keys=1)
def stars(reader: Reader, seq: str) -> str:
    """Draw an entry's stars alone, since redrawing the entry would tell pages that it was amended."""
    seat = reader.seat
    entry = as_it_stands(seat, seq_in(seq))
    known = names(seat.campaign_id)
    context = CardContext.of([], known, seat, stars=stars_for(seat, [entry], known))
    return str(macros("rolls/_entries.html").star(entry, context))
