from django.http import HttpResponse
from django.urls import reverse
from ninja import Router

from campaigns.log.pen import writing
from campaigns.models import Role, Seat
from campaigns.services import campaigns, invites
from common.http import public_url
from twofold.api import shapes
from twofold.api.bodies import NewCampaign, NewInvite
from twofold.api.http import Id, Request, reply

router = Router(tags=["Campaigns"])


def _address(request: Request, seat: Seat) -> dict[str, str]:
    key = seat.campaign.key
    return {"id": key, "url": public_url(request, reverse("table", args=[key]))}


@router.get("campaigns", response=shapes.Campaigns, summary="List your campaigns")
def list_campaigns(request: Request) -> HttpResponse:
    seats = Seat.objects.filter(user_id=request.auth.pk).select_related("campaign").order_by("pk")
    listed = [
        _address(request, seat)
        | {name: getattr(seat.campaign, name) for name in ("name", "rules", "archived", "seq")}
        | {"seat": seat.key, "role": seat.role}
        for seat in seats
    ]
    return reply({"campaigns": listed})


@router.post("campaigns", response=shapes.Address, summary="Start a campaign")
def create_campaign(request: Request, body: NewCampaign) -> HttpResponse:
    """You become its GM."""
    return reply(_address(request, campaigns.create_campaign(user=request.auth, **body.model_dump())))


@router.post("campaigns/{key:campaign}/invites", response=shapes.Invite, summary="Make an invite")
def create_invite(request: Request, campaign: Id, body: NewInvite) -> HttpResponse:
    """For GMs. Any number of people can use it until it expires."""
    with writing(request.auth, campaign, Role.GM) as pen:
        code = invites.create_invite(pen, role=body.role, days=body.days).code
    return reply({"code": code, "url": public_url(request, reverse("join", args=[code]))})


@router.post("invites/{slug:code}/accept", response=shapes.Id, summary="Accept an invite")
def accept_invite(request: Request, code: str) -> HttpResponse:
    """Replies with the campaign’s id. If you already have a seat there, you keep it and your role."""
    return reply({"id": invites.accept_invite(user=request.auth, code=code).campaign.key})
