"""The live parts of a campaign's own pages."""

from campaigns.live.parts import Reader, content, part
from campaigns.views import people, sessions
from common.macros import macros


@part("heading", "sessions", personal_to=lambda campaign_id: ())
def heading(reader: Reader) -> str:
    """Draw the campaign's title and current session."""
    drawn = macros("campaigns/_heading.html")
    campaign = reader.seat.campaign
    return str(drawn.title(campaign) + drawn.session(campaign))


@part("people", "seats", "invites")
def people_page(reader: Reader) -> str:
    return content("campaigns/people.html", people.context(reader.seat, reader.origin))


@part("sessions", "sessions", "seats", "roster", "notes", keys=1)
def sessions_page(reader: Reader, number: str) -> str:
    """Draw one page of the list of game sessions. `number` is the page's, not a session's."""
    return content("campaigns/sessions.html", sessions.context(reader.seat, number))
