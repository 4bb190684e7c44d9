"""The page where a GM sets what new characters start with."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import require, seat_in
from campaigns.http import perform
from campaigns.models import Role, Seat
from characters.models import Condition
from characters.services import template
from common.http import done, edit_in


def template_context(seat: Seat) -> dict[str, Any]:
    require(seat, Role.GM)
    return {
        "seat": seat,
        "template": template.template_of(seat.campaign),
        "conditions": Condition.objects.visible_to(seat),
        "starters": template.STARTERS,
    }


@require_safe
def page(request: HttpRequest, campaign: str) -> HttpResponse:
    return render(request, "characters/template.html", template_context(seat_in(request.user, campaign)))


@require_POST
def edit(request: HttpRequest, campaign: str) -> HttpResponse:
    perform(request, campaign, lambda pen: template.edit_template(pen, edit=edit_in(request)), Role.GM)
    return done()


@require_POST
def starter(request: HttpRequest, campaign: str) -> HttpResponse:
    name = request.POST.get("starter", "")
    perform(request, campaign, lambda pen: template.use_starter(pen, name=name), Role.GM)
    return done()
