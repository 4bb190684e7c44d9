"""The live parts of a campaign's own pages."""

from campaigns.live.parts import Reader, content, part
from campaigns.views import people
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
