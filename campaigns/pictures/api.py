"""The API's routes for pictures."""

from django.http import HttpResponse
from django.urls import reverse
from ninja import Router

from campaigns.access import seat_in
from campaigns.api import Key
from campaigns.models import Role
from campaigns.pictures.services import add_picture
from campaigns.pictures.views import SERVING, serve
from common.api import Id, Request, sends
from common.http import public_url
from common.limits import rates
from common.limits.decorators import limit_posts
from common.pictures import MAX_BYTES, POOL
from common.view_options import accepts_upload, runs_in

router = Router(tags=["Pictures"])
_BYTES = {
    "application/octet-stream": {"schema": {"type": "string", "format": "binary", "examples": ["@map.png"]}}
}


class Picture(Id):
    url: str
    """Gives the picture to the same token."""


def address_of(request: Request, campaign: str, picture: str) -> str:
    """Where a token gets a picture."""
    return public_url(request, reverse("api:read_picture", args=[campaign, picture]))


@router.post(
    "campaigns/{key:campaign}/pictures",
    response=Picture,
    summary="Add a picture",
    openapi_extra={"requestBody": {"content": _BYTES, "required": True}},
)
@accepts_upload("A picture", MAX_BYTES, POOL)
@limit_posts(rates.UPLOADS)
def upload_picture(request: Request, campaign: Key) -> Picture:
    """The body is its bytes. Use it as a map, or in Markdown as `![](picture:ID)`, within a week."""
    key = add_picture(seat_in(request.auth, campaign, Role.PLAYER), request.read()).key
    return Picture(id=key, url=address_of(request, campaign, key))


@router.get(
    "campaigns/{key:campaign}/pictures/{key:picture}",
    summary="Read a picture",
    openapi_extra=sends("image/webp"),
)
@runs_in(SERVING)
def read_picture(request: Request, campaign: Key, picture: Key) -> HttpResponse:
    """At its full size. Only GMs get what is under its covers."""
    return serve(request, seat_in(request.auth, campaign), picture, full=True)
