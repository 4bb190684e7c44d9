from typing import Any

import segno
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe
from markupsafe import Markup

from campaigns.access import live_invites, seat_in
from campaigns.http import perform, perform_last
from campaigns.kinds import InviteRevoked
from campaigns.live.replies import reply_with_parts
from campaigns.log.pen import Pen
from campaigns.models import Role, Seat
from campaigns.services import invites, seats
from common import text
from common.http import done, edit_in, go_to, public_url, tell


def _qr_code(url: str) -> Markup:
    """An invite link's QR code, as inline SVG."""
    code = segno.make(url, micro=False, mask=2)
    return Markup(code.svg_inline(omitsize=True, light="#fff", title="QR code of the invite link"))


def context(seat: Seat, origin: str) -> dict[str, Any]:
    """Build the People page's context, with invite links for a GM.

    `origin` is the scheme and host by which other people reach the site.
    """
    links = []
    if seat.is_gm:
        for invite in live_invites().filter(campaign=seat.campaign).select_related("seat").order_by("-pk"):
            invite.campaign = seat.campaign
            url = origin + reverse("join", args=[invite.code])
            links.append((invite, url, _qr_code(url)))
    return {
        "seat": seat,
        "seats": list(seat.campaign.seats.select_related("user").order_by("pk")),
        "links": links,
        "roles": [(role.value, role.label[0].upper() + role.label[1:]) for role in Role],
        "this_computer_only": settings.THIS_COMPUTER_ONLY,
    }


@require_safe
def page(request: HttpRequest, campaign: str) -> HttpResponse:
    """Show the campaign's People page."""
    origin = public_url(request, "/").removesuffix("/")
    return render(request, "campaigns/people.html", context(seat_in(request.user, campaign), origin))


@require_POST
def invite(request: HttpRequest, campaign: str) -> HttpResponse:
    """Create an invite from the posted role, days and seat."""

    def create(pen: Pen) -> None:
        sent = request.POST
        days = sent.get("days", invites.DAYS)
        seat = sent.get("seat", "")
        same = sent.get("same_person") == "on"
        invites.create_invite(pen, role=sent.get("role", ""), days=days, seat=seat, same_person=same)

    pen = perform(request, campaign, create, Role.GM)
    return reply_with_parts(request, pen)


@require_POST
def let_back_in(request: HttpRequest, campaign: str, seat: str) -> HttpResponse:
    """Make a link by which a guest gets back in."""
    pen = perform(request, campaign, lambda pen: invites.create_guest_link(pen, seat=seat), Role.GM)
    return reply_with_parts(request, pen)


@require_POST
def revoke(request: HttpRequest, campaign: str, invite: str) -> HttpResponse:
    """Revoke an invite."""
    pen = perform(request, campaign, lambda pen: invites.revoke_invite(pen, key=invite), Role.GM)
    return reply_with_parts(request, pen)


@require_POST
def role(request: HttpRequest, campaign: str, seat: str) -> HttpResponse:
    """Change a seat's role."""
    pen = perform(
        request, campaign, lambda pen: seats.change_role(pen, seat=seat, role=edit_in(request).value), Role.GM
    )
    response = reply_with_parts(request, pen)
    if revoked := sum(entry.kind == InviteRevoked.kind for entry in pen.entries):
        links = text.counted(revoked, "invite link")
        return tell(response, f"That revoked {links}, which could have given them their old role back.")
    return response


@require_POST
def remove(request: HttpRequest, campaign: str, seat: str) -> HttpResponse:
    """Remove someone from the campaign."""
    # A GM may remove their own seat.
    pen = perform_last(request, campaign, lambda pen: seats.remove(pen, seat=seat), Role.GM)
    return reply_with_parts(request, pen) if pen else done()


@require_POST
def leave(request: HttpRequest, campaign: str) -> HttpResponse:
    """Leave the campaign, and go to the home page."""
    perform_last(request, campaign, seats.leave, Role.SPECTATOR)
    return go_to(request, "home")
