"""The page of a campaign's settings, which gathers those of several rooms. Each room saves its own."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from campaigns.access import seat_in
from campaigns.models import Accent, Role, Rules, Seat
from campaigns.services import campaigns


def context(seat: Seat) -> dict[str, Any]:
    """The template context for the campaign's settings page."""
    zones = [(zone, zone) for zone in campaigns.time_zones()]
    return {"seat": seat, "rules": Rules.choices, "accents": Accent.choices, "zones": zones}


@require_safe
def page(request: HttpRequest, campaign: str) -> HttpResponse:
    """Show a GM the campaign's settings."""
    return render(request, "table/settings.html", context(seat_in(request.user, campaign, Role.GM)))
