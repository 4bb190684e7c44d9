"""The API's routes for invites, and how any room's route acts once."""

import json
from collections.abc import Callable
from typing import Annotated

from django.urls import reverse
from ninja import Path, Router
from pydantic import Field

from campaigns.former_requests import former_descriptions
from campaigns.kinds import RoleName
from campaigns.log.format import KEY
from campaigns.log.pen import Pen, Retry, write, writing
from campaigns.models import Role
from campaigns.services import invites
from common.api import Body, Id, Once, Reply, Request, Whole
from common.http import public_url
from common.limits.decorators import limit_wrong_codes

router = Router(tags=["Campaigns"])
Key = Annotated[str, Path(pattern=f"^{KEY}$")]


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


class NewInvite(Body):
    role: RoleName = Field(examples=["player"])
    days: Whole = Field(invites.DAYS, ge=1, le=invites.MAX_DAYS)
    """How long the invite lasts."""


class Invite(Reply):
    code: str
    url: str
    """The page that lets a person join."""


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
