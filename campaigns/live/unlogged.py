"""Changes that make no entry, such as a move on a map, and how open pages hear of them.

The campaign counts each by its name and audience. A reader's tally adds up the audiences that they are in, so
nothing hidden moves it. A page sends back the tally that it has reached, as it does its place in the log.
"""

from collections.abc import Iterable

from campaigns.log.pen import Pen
from campaigns.log.wake import wake
from campaigns.models import Seat
from common import db
from common.errors import Conflict


def announce(pen: Pen, change: str, audiences: Iterable[str]) -> None:
    """Count a change for these audiences, and wake the campaign's streams on commit."""
    campaign = pen.campaign
    if campaign.archived:
        raise Conflict("This campaign is archived, so it is read-only. A GM can reopen it in Settings.")
    counts = campaign.unlogged.setdefault(change, {})
    for audience in audiences:
        counts[audience] = counts.get(audience, 0) + 1
    db.update(campaign, unlogged=campaign.unlogged)
    pen.unlogged.append(change)
    wake(campaign.pk)


def changes_since(reached: str, seat: Seat) -> list[str]:
    """The names of the changes that a page with this tally has yet to hear of."""
    had = reached.split()
    return [counted.partition("=")[0] for counted in seat.tally.split() if counted not in had]
