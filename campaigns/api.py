"""The API's routes for campaigns and invites, and how any room's route acts once."""

import json
from collections.abc import Callable
from typing import Annotated, Literal, cast

from django.urls import reverse
from ninja import Path, Router
from pydantic import Field

from campaigns.former_requests import former_descriptions
from campaigns.kinds import RoleName, role_name
from campaigns.log.format import KEY
from campaigns.log.pen import Pen, Retry, write, writing
from campaigns.models import Role, Seat
from campaigns.services import campaigns, invites
from common.api import Body, Id, Once, Reply, Request, Whole
from common.http import public_url
from common.limits import rates
from common.limits.decorators import limit_posts, limit_wrong_codes

router = Router(tags=["Campaigns"])
Key = Annotated[str, Path(pattern=f"^{KEY}$")]
RulesName = Literal["both", "2dx", "d2"]


def key_in(id: str, campaign: str) -> str:
    """Strip the campaign's key from the front of an id, leaving the object's own key.

    An id that is only the campaign's key stays whole, so that it is not taken for no id at all.
    """
    return id.removeprefix(campaign) or id


def retry_of(request: Request, body: Body) -> Retry | None:
    """Return what identifies this request if it is sent again, or None if it has no nonce.

    It is made of the fields that were sent, which outlive the class that reads them.
    """
    path = request.path_info
    sent = body.model_dump(exclude_unset=True)
    if sent.get("nonce") is None:
        return None
    meant = body.model_dump(exclude_defaults=True)
    return Retry(
        sent["nonce"],
        request=json.dumps(["sent", path, sent], sort_keys=True),
        meaning=json.dumps(["meant", path, meant], sort_keys=True),
        former=former_descriptions(path, sent),
    )


def write_once(
    request: Request, campaign: str, body: Once, act: Callable[[Pen], object], role: Role = Role.PLAYER
) -> Pen:
    """Run a service for an API request and commit. A resend gets the first result instead."""
    return write(request.auth, campaign, act, role=role, retry=retry_of(request, body))


class NewCampaign(Body):
    name: str = Field(examples=["The Salt Marches"])
    description: str = ""
    rules: RulesName = "both"
    time_zone: str = "UTC"
    """Where the campaign’s days begin and end, such as `Europe/Paris`."""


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


class NewInvite(Body):
    role: RoleName = Field(examples=["player"])
    days: Whole = Field(invites.DAYS, ge=1, le=invites.MAX_DAYS)
    """How long the invite lasts."""


class Invite(Reply):
    code: str
    url: str
    """The page that lets a person join."""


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
def create_campaign(request: Request, body: NewCampaign) -> Address:
    """You become its GM."""
    seat = campaigns.create_campaign(user=request.auth, **body.model_dump())
    return Address(id=seat.campaign.key, url=_table_url(request, seat))


@router.post("campaigns/{key:campaign}/invites", response=Invite, summary="Make an invite")
def create_invite(request: Request, campaign: Key, body: NewInvite) -> Invite:
    """For GMs. Any number of people can use it until it expires."""
    with writing(request.auth, campaign, Role.GM) as pen:
        code = invites.create_invite(pen, role=body.role, days=body.days).code
    return Invite(code=code, url=public_url(request, reverse("join", args=[code])))


@router.post("invites/{slug:code}/accept", response=Id, summary="Accept an invite")
@limit_wrong_codes
def accept_invite(request: Request, code: str) -> Id:
    """Replies with the campaign’s id. If you already have a seat there, you keep it and your role."""
    return Id(id=invites.accept_invite(user=request.auth, code=code).campaign.key)
