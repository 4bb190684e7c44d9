from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import seat_in
from campaigns.http import perform
from campaigns.models import Role, Rules
from campaigns.services import campaigns
from common.http import done, edit_in, go_to


@require_safe
def page(request: HttpRequest, campaign: str) -> HttpResponse:
    seat = seat_in(request.user, campaign, Role.GM)
    context = {
        "seat": seat,
        "rules": Rules.choices,
        "zones": [(zone, zone) for zone in campaigns.time_zones()],
    }
    return render(request, "campaigns/settings.html", context)


@require_POST
def edit(request: HttpRequest, campaign: str) -> HttpResponse:
    perform(request, campaign, lambda pen: campaigns.change_setting(pen, edit=edit_in(request)), Role.GM)
    return done()


@require_POST
def archive(request: HttpRequest, campaign: str) -> HttpResponse:
    archived = request.POST.get("archived") == "on"
    perform(request, campaign, lambda pen: campaigns.set_archived(pen, archived=archived), Role.GM)
    return done()


@require_POST
def delete(request: HttpRequest, campaign: str) -> HttpResponse:
    campaigns.delete_campaign(user=request.user, campaign=campaign, typed_name=request.POST.get("name", ""))
    return go_to(request, "home")
