"""Changing a campaign from a page."""

from collections.abc import Callable

from django.http import HttpRequest

from campaigns.log.pen import Pen, Retry, write
from campaigns.models import Role

_PEN = "twofold.pen"


def perform(
    request: HttpRequest, campaign: str, act: Callable[[Pen], object], role: Role = Role.PLAYER
) -> Pen:
    """Run a service for a POST, once however often the page sends it."""
    sent = request.POST
    retry = None
    if "nonce" in sent:
        retry = Retry(sent.get("nonce", ""), repr((request.path_info, sorted(sent.lists()))))
    pen = write(request.user, campaign, act, role=role, retry=retry)
    request.META[_PEN] = pen
    return pen


def pen_of(request: HttpRequest) -> Pen | None:
    """The pen with which `perform` answered this request, if it did."""
    return request.META.get(_PEN)
