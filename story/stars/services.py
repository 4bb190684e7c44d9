"""Starring a post or a roll."""

from campaigns.log.pen import Pen
from campaigns.log.visibility import entry_for
from campaigns.models import Entry, Seat
from common.errors import Conflict
from rolls.cards.stars import starred_as
from story.stars.counting import starrers_of
from story.stars.kinds import Starred, Unstarred


def as_it_stands(seat: Seat, seq: int) -> Entry:
    """Load an entry that the seat may see or, if it is a roll that was judged again, its last judging."""
    entry = entry_for(seat, seq)
    while entry.rejudged and (later := Entry.objects.visible_to(seat).filter(seq=entry.rejudged).first()):
        entry = later
    return entry


def set_star(pen: Pen, *, seq: int, starred: bool = True) -> None:
    """Give the seat's star to a post or a roll, or take it back, unless that is done already."""
    entry = as_it_stands(pen.seat, seq)
    named = starred_as(entry)
    if starred and not named:
        raise Conflict("Only a post or a roll can be starred, and not once it is deleted or voided.")
    if named and starred != (pen.seat.key in starrers_of([entry]).get(entry.seq, ())):
        pen.append(Starred(entry=named) if starred else Unstarred(entry=named), audience=entry.audience)
