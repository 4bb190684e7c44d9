"""The live parts of a campaign's own pages."""

from campaigns.live.parts import Reader, part
from common.macros import macros


@part("heading", "sessions", personal_to=lambda campaign_id: ())
def heading(reader: Reader) -> str:
    drawn, campaign = macros("campaigns/_heading.html"), reader.seat.campaign
    return str(drawn.title(campaign) + drawn.session(campaign))
