"""The API's routes for listing and starting campaigns, and for the adventures that one can start with."""

from typing import Literal, cast

from django.urls import reverse
from ninja import Router
from pydantic import Field

from campaigns.kinds import RoleName, role_name
from campaigns.models import Seat
from campaigns.services import campaigns
from common.api import Body, Id, Reply, Request
from common.errors import Refused
from common.http import public_url
from common.limits import rates
from common.limits.decorators import limit_posts
from common.view_options import long_running
from twofold.adventures.shelf import shelf
from twofold.adventures.starting import start_adventure

router = Router(tags=["Campaigns"])
RulesName = Literal["both", "2dx", "d2"]


class NewCampaign(Body):
    name: str = Field("", examples=["The Salt Marches"])
    """Needed unless there is an adventure."""
    description: str = ""
    rules: RulesName = "both"
    time_zone: str = "UTC"
    """Where the campaign’s days begin and end, such as `Europe/Paris`."""
    adventure: str | None = None
    """An adventure’s id. The name, description and rules that you leave out are then its own."""


class Address(Id):
    url: str
    """The table page."""


class Campaign(Address):
    name: str
    rules: RulesName
    archived: bool
    seat: str
    """Your seat, as entries name it."""
    role: RoleName
    seq: int
    """The newest entry."""


class Campaigns(Reply):
    campaigns: list[Campaign]


class Adventure(Reply):
    id: str
    title: str
    rules: RulesName
    description: str


class Adventures(Reply):
    adventures: list[Adventure]


def _table_url(request: Request, seat: Seat) -> str:
    return public_url(request, reverse("table", args=[seat.campaign.key]))


@router.get("campaigns", response=Campaigns, summary="List your campaigns")
def list_campaigns(request: Request) -> Campaigns:
    listed = [
        Campaign(
            id=seat.campaign.key,
            url=_table_url(request, seat),
            name=seat.campaign.name,
            rules=cast(RulesName, seat.campaign.rules),
            archived=seat.campaign.archived,
            seat=seat.key,
            role=role_name(seat.role),
            seq=seat.campaign.seq,
        )
        for seat in Seat.objects.filter(user_id=request.auth.pk).select_related("campaign").order_by("pk")
    ]
    return Campaigns(campaigns=listed)


@router.post("campaigns", response=Address, summary="Start a campaign")
@limit_posts(rates.CAMPAIGNS)
@long_running
def create_campaign(request: Request, body: NewCampaign) -> Address:
    """You become its GM."""
    if body.adventure is None:
        seat = campaigns.create_campaign(user=request.auth, **body.model_dump(exclude={"adventure"}))
    elif adventure := shelf().get(body.adventure):
        given = body.model_dump(exclude={"adventure"}, exclude_unset=True)
        seat = start_adventure(request.auth, adventure.zipped(), **given)
    else:
        raise Refused(f"There is no such adventure. Choose from: {', '.join(shelf())}.", field="adventure")
    return Address(id=seat.campaign.key, url=_table_url(request, seat))


@router.get("adventures", response=Adventures, summary="List the adventures that come with Twofold")
def list_adventures(request: Request) -> Adventures:
    return Adventures(
        adventures=[
            Adventure(
                id=each.id, title=each.title, rules=cast(RulesName, each.rules), description=each.description
            )
            for each in shelf().values()
        ]
    )
