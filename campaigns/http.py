"""Changing a campaign from a page."""

from collections.abc import Callable

from django.http import HttpRequest

from campaigns.log.pen import Pen, Retry, write
from campaigns.models import Role


def perform(
    request: HttpRequest, campaign: str, act: Callable[[Pen], object], role: Role = Role.PLAYER
) -> Pen:
    """Run a service for a POST, once however often the page sends it."""
    sent = request.POST
    retry = None
    if "nonce" in sent:
        retry = Retry(sent.get("nonce", ""), repr((request.path_info, sorted(sent.lists()))))
    return write(request.user, campaign, act, role=role, retry=retry)
