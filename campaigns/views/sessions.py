from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import seat_in
from campaigns.http import perform
from campaigns.models import Entry, Role
from campaigns.services import sessions
from common.http import done, edit_in

PAGE = 20


@require_safe
def page(request: HttpRequest, campaign: str) -> HttpResponse:
    seat = seat_in(request.user, campaign)
    pages = Paginator(seat.campaign.game_sessions.order_by("-number"), PAGE)
    listed = pages.get_page(request.GET.get("page"))
    began = (
        Entry.objects.visible_to(seat)
        .filter(seq__in=[session.first for session in listed])
        .values_list("seq", "at")
    )
    context = {"seat": seat, "sessions": listed, "began": dict(began), "latest": pages.count}
    return render(request, "campaigns/sessions.html", context)


@require_POST
def start(request: HttpRequest, campaign: str) -> HttpResponse:
    title = request.POST.get("title", "")
    perform(request, campaign, lambda pen: sessions.start_session(pen, title=title), Role.GM)
    return done()


@require_POST
def end(request: HttpRequest, campaign: str) -> HttpResponse:
    perform(request, campaign, sessions.end_session, Role.GM)
    return done()


@require_POST
def edit(request: HttpRequest, campaign: str, number: int) -> HttpResponse:
    perform(
        request,
        campaign,
        lambda pen: sessions.edit_session(pen, number=number, edit=edit_in(request)),
        Role.GM,
    )
    return done()
