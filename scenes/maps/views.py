"""A map's requests, and the pages on which a GM gets one ready."""

from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import require, seat_in
from campaigns.http import perform
from campaigns.live.replies import reply_with_parts
from campaigns.log.pen import Pen, writing
from campaigns.models import Role, Seat
from campaigns.pictures.covers import Cover, checked_cover, fraction
from campaigns.pictures.pins import Pin
from common import text
from common.db import get_or_missing
from common.errors import Refused
from common.http import done, offer_undo
from scenes.maps import covering, services
from scenes.maps.board import board_for_picture, board_of
from scenes.stage import stage_for
from world.links import suggestions
from world.pins import pinnable

CHOICES = 8


def scene_context(seat: Seat, scene: str) -> dict[str, Any]:
    require(seat, Role.GM)
    stage = stage_for(seat, scene)
    return {"seat": seat, "scene": stage.scene, "board": board_of(seat, stage)}


def picture_context(seat: Seat, picture: str) -> dict[str, Any]:
    require(seat, Role.GM)
    return {
        "seat": seat,
        "board": board_for_picture(seat, get_or_missing(seat.campaign.pictures, key=picture)),
    }


@require_safe
def scene_page(request: HttpRequest, campaign: str, scene: str) -> HttpResponse:
    return render(request, "scenes/maps/scene.html", scene_context(seat_in(request.user, campaign), scene))


@require_safe
def picture_page(request: HttpRequest, campaign: str, picture: str) -> HttpResponse:
    context = picture_context(seat_in(request.user, campaign), picture)
    return render(request, "scenes/maps/picture.html", context)


@require_safe
def pin_choices(request: HttpRequest, campaign: str) -> HttpResponse:
    """List the notes and scenes whose titles fit what a GM is typing."""
    seat = seat_in(request.user, campaign, Role.GM)
    typed = text.clean(request.GET.get("q", "")[: text.NAME], field="q")
    found = suggestions(seat, typed, most=CHOICES, kinds=pinnable())
    return render(request, "scenes/maps/_choices.html", {"found": found})


def _sent(request: HttpRequest) -> QueryDict:
    """What a request sends. Undo has no fields, so it says everything in its address."""
    return request.GET or request.POST


def _as_gm(request: HttpRequest, campaign: str, act: Callable[[Pen], object]) -> HttpResponse:
    return reply_with_parts(request, perform(request, campaign, act, Role.GM))


@require_POST
def set_map(request: HttpRequest, campaign: str, scene: str) -> HttpResponse:
    """Use the posted picture or zones as a scene's map."""
    sent = _sent(request)

    def choose(pen: Pen) -> None:
        picture = sent.get("picture", "")
        zones = services.clean_zones(services.read_zones(sent.get("zones", "")))
        if not (picture or zones):
            if "zones" in sent:
                raise Refused("Name at least one zone.", field="zones")
            raise Refused("Choose a picture.", field="picture")
        shown = True if "shown" in sent else None
        services.set_map(pen, scene=scene, picture=picture, zones=zones, shown=shown)

    return _as_gm(request, campaign, choose)


@require_POST
def show_map(request: HttpRequest, campaign: str, scene: str) -> HttpResponse:
    picture = request.POST.get("picture", "")
    show = partial(services.show_map, scene=scene, picture=picture, as_banner="as_banner" in request.POST)
    return _as_gm(request, campaign, show)


@require_POST
def remove_map(request: HttpRequest, campaign: str, scene: str) -> HttpResponse:
    """Take a scene's map away, and offer to undo that."""

    def remove(pen: Pen) -> None:
        was = board_of(pen.seat, stage_for(pen.seat, scene)).map
        zones = "\n".join(map(",".join, was.zones))
        pen.answer = urlencode({"picture": was.picture, "zones": zones} | ({"shown": 1} if was.shown else {}))
        services.set_map(pen, scene=scene)

    pen = perform(request, campaign, remove, Role.GM)
    undo = f"{reverse('set_map', args=[campaign, scene])}?{pen.answer}"
    return offer_undo(reply_with_parts(request, pen), "The map was put away.", undo)


@require_POST
def move(request: HttpRequest, campaign: str, scene: str, character: str) -> HttpResponse:
    """Move a face to the posted place, or with none take it off the map."""
    x = request.POST.get("x")
    y = request.POST.get("y")
    pen = perform(
        request, campaign, lambda pen: services.move(pen, scene=scene, character=character, x=x, y=y)
    )
    return reply_with_parts(request, pen)


@require_POST
def point(request: HttpRequest, campaign: str, scene: str) -> HttpResponse:
    """Point at the posted place. It is never sent again, so it keeps no receipt."""
    with writing(request.user, campaign) as pen:
        services.point(pen, scene=scene, x=request.POST.get("x", ""), y=request.POST.get("y", ""))
    return done()


def _cover_in(request: HttpRequest) -> Cover:
    sent = _sent(request)
    return checked_cover(*(sent.get(name, "") for name in Cover._fields))


@require_POST
def cover(request: HttpRequest, campaign: str, picture: str) -> HttpResponse:
    return _as_gm(
        request, campaign, lambda pen: covering.add_cover(pen, picture=picture, cover=_cover_in(request))
    )


@require_POST
def uncover(request: HttpRequest, campaign: str, picture: str) -> HttpResponse:
    """Take a cover away, and offer to put it back."""
    reply = _as_gm(
        request, campaign, lambda pen: covering.remove_cover(pen, picture=picture, cover=_cover_in(request))
    )
    undo = f"{reverse('cover', args=[campaign, picture])}?{urlencode(_cover_in(request)._asdict())}"
    return offer_undo(reply, "Uncovered.", undo)


def _pin_in(request: HttpRequest) -> Pin:
    sent = _sent(request)
    kind, _, key = sent.get("target", "").partition(":")
    return Pin(fraction(sent.get("x", ""), "x"), fraction(sent.get("y", ""), "y"), kind, key)


@require_POST
def pin(request: HttpRequest, campaign: str, picture: str) -> HttpResponse:
    return _as_gm(request, campaign, lambda pen: covering.add_pin(pen, picture=picture, pin=_pin_in(request)))


@require_POST
def unpin(request: HttpRequest, campaign: str, picture: str) -> HttpResponse:
    """Take a pin out, and offer to put it back."""
    reply = _as_gm(
        request, campaign, lambda pen: covering.remove_pin(pen, picture=picture, pin=_pin_in(request))
    )
    x, y, kind, key = _pin_in(request)
    undo = (
        f"{reverse('pin', args=[campaign, picture])}?{urlencode({'x': x, 'y': y, 'target': f'{kind}:{key}'})}"
    )
    return offer_undo(reply, "The pin was taken out.", undo)
