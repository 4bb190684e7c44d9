"""The screen's side. It has no account, and only reads."""

from datetime import timedelta
from functools import partial

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_GET, require_safe

from campaigns.access import anyone_in
from campaigns.live.listeners import Listener
from campaigns.live.parts import Page
from campaigns.live.streams import cursor_in, hold_open, read_once
from campaigns.models import Seat
from campaigns.pictures.views import SERVING, serve
from characters.access import character_for
from common.errors import Missing
from common.limits import counts, rates
from common.limits.counts import Meter
from common.limits.decorators import address
from common.view_options import runs_in
from table.screen import services, showing

COOKIE = "twofold_screen"
FOLLOWS = "screen screen_map places covers?"


def _secret(request: HttpRequest) -> str:
    """The screen's secret from its cookie, or an empty string."""
    return request.COOKIES.get(COOKIE, "")


def _seat(request: HttpRequest) -> Seat:
    """Return an onlooker's seat in this screen's campaign, and refuse if it is not paired."""
    screen = services.screen_with(_secret(request))
    if not (screen and screen.campaign):
        raise Missing("This screen is not paired.")
    return anyone_in(screen.campaign)


@login_not_required
@require_GET
def page(request: HttpRequest) -> HttpResponse:
    """Show a paired screen its table, or any other its pairing code."""
    secret = _secret(request)
    screen = services.screen_with(secret)
    if screen is None and "X-Live" in request.headers:
        raise Missing("This screen is not paired.")
    if screen is None:
        counts.take([Meter(rates.SCREEN_CODES, address(request))])
        screen, secret = services.new_screen()
    context = {"screen": screen, "transparent": "transparent" in request.GET, "follows": FOLLOWS}
    if screen.campaign:
        response = render(request, "table/screen/screen.html", context | showing.context(screen.campaign))
    else:
        response = render(request, "table/screen/code.html", context)
    response.set_cookie(
        COOKIE,
        secret,
        max_age=timedelta(days=365),
        path=reverse("screen"),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


@login_not_required
@require_safe
def code(request: HttpRequest) -> HttpResponse:
    """The code that this browser should be showing, if any, and whether it kept its cookie."""
    screen = services.screen_with(_secret(request))
    waiting = screen.code if screen and not screen.campaign else ""
    return JsonResponse({"code": waiting, "cookie": bool(_secret(request))})


def _is_paired(secret: str) -> bool:
    return services.screen_with(secret) is not None


def _listener(request: HttpRequest) -> Listener:
    """Make the listener for a screen.

    It is sent its own parts, whatever it asks for, and of each entry only the number.
    """
    seat = _seat(request)
    paired = partial(_is_paired, _secret(request))
    page = Page.of(request, FOLLOWS)
    tally = request.GET.get("tally", "")
    return Listener(seat, cursor_in(request, seat), lambda *_: "", paired, page=page, tally=tally)


@login_not_required
@require_GET
def stream(request: HttpRequest) -> HttpResponse:
    """Open a screen's stream of live updates."""
    return hold_open(request, _listener(request))


@login_not_required
@require_GET
def news(request: HttpRequest) -> HttpResponse:
    """Answer one poll from a screen that cannot hold a stream."""
    return read_once(_listener(request))


@runs_in(SERVING)
@login_not_required
@require_safe
def picture(request: HttpRequest, picture: str) -> HttpResponse:
    """Serve one of the campaign's pictures to a paired screen."""
    return serve(request, _seat(request), picture, full="full" in request.GET)


@login_not_required
@require_safe
def portrait(request: HttpRequest, character: str) -> HttpResponse:
    """Serve a character's portrait to a paired screen."""
    found = character_for(_seat(request), character).picture()
    if found is None:
        raise Missing("This character has no portrait.")
    return HttpResponse(
        found.webp, content_type="image/webp", headers={"Cache-Control": "private, max-age=3600"}
    )
