"""The page where a GM sets what new characters start with."""

import time
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import require, seat_in
from campaigns.http import perform
from campaigns.live.replies import reply_with_parts
from campaigns.log.pen import writing
from campaigns.models import Role, Seat
from campaigns.services.campaigns import PAUSE_SECONDS
from characters.models import Condition
from characters.services import starting, template
from common.http import done, edit_in
from common.view_options import long_running


def template_context(seat: Seat) -> dict[str, Any]:
    require(seat, Role.GM)
    return {
        "seat": seat,
        "template": template.template_of(seat.campaign),
        "conditions": Condition.objects.visible_to(seat),
        "lacking": {npcs: len(starting.lacking(seat.campaign, npcs=npcs)) for npcs in (False, True)},
    }


@require_safe
def page(request: HttpRequest, campaign: str) -> HttpResponse:
    """Show a GM the campaign's sheet template."""
    return render(request, "characters/template.html", template_context(seat_in(request.user, campaign)))


@require_POST
def edit(request: HttpRequest, campaign: str) -> HttpResponse:
    """Save an edit to one list of the sheet template."""
    pen = perform(request, campaign, lambda pen: template.edit_template(pen, edit=edit_in(request)), Role.GM)
    return reply_with_parts(request, pen)


@require_POST
def starter(request: HttpRequest, campaign: str) -> HttpResponse:
    """Apply the named starter to the sheet template."""
    name = request.POST.get("starter", "")
    pen = perform(request, campaign, lambda pen: template.use_starter(pen, name=name), Role.GM)
    return reply_with_parts(request, pen)


@require_POST
@long_running
def fill(request: HttpRequest, campaign: str) -> HttpResponse:
    """Gives the players' sheets, or the NPCs', the rows of the starting list that they lack.

    Each sheet has its own transaction, so that rolls go on. It needs no nonce: a resend finds nothing
    lacking.
    """
    seat = seat_in(request.user, campaign, Role.GM)
    for character in starting.lacking(seat.campaign, npcs="npcs" in request.POST):
        with writing(request.user, campaign, Role.GM) as pen:
            starting.fill_sheet(pen, key=character)
        time.sleep(PAUSE_SECONDS)
    return done()
