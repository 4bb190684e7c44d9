"""The list of scenes, each scene's own page, and those who can be added to a cast."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import F, Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from campaigns.access import seat_in
from campaigns.models import Role, Seat
from characters.models import Character
from common import text
from scenes.models import Scene
from scenes.services import extras
from scenes.stage import Stage, stage_for

PAGE = 40
CHOICES = 8


def list_context(seat: Seat, number: str) -> dict[str, Any]:
    """The context for a page of the list of scenes.

    The prepared come first, newest first, and then the played by when they were last live.
    """
    scenes = Scene.objects.visible_to(seat).defer("words").annotate(last_live=Max("stretches__first"))
    ordered = scenes.order_by(F("last_live").desc(nulls_first=True), "-pk")
    return {
        "seat": seat,
        "live": scenes.filter(key=seat.campaign.scene).first(),
        "scenes": Paginator(ordered.exclude(key=seat.campaign.scene), PAGE).get_page(number),
    }


def scene_context(seat: Seat, scene: str) -> dict[str, Any]:
    """The template context for a scene's page."""
    stage = stage_for(seat, scene)
    return {"seat": seat, "stage": stage, "scene": stage.scene}


@require_safe
def scene_list(request: HttpRequest, campaign: str) -> HttpResponse:
    context = list_context(seat_in(request.user, campaign), request.GET.get("page", ""))
    return render(request, "scenes/list.html", context)


@require_safe
def scene_page(request: HttpRequest, campaign: str, scene: str) -> HttpResponse:
    return render(request, "scenes/scene.html", scene_context(seat_in(request.user, campaign), scene))


def meant_by(seat: Seat, stage: Stage, line: str) -> Character | None:
    """Whom in the roster a line adds if it is sent as it is. With a colon it describes someone new."""
    if ":" in line.replace("：", ":"):
        return None
    typed = extras.read_line(line[: text.LINE])
    return extras.begun(seat, typed.name, _ruled_out(stage, typed))


def _ruled_out(stage: Stage, typed: extras.Typed) -> set[int]:
    """The ids of those who are not offered: players' characters have no copies, and nobody joins twice."""
    return {each.character_id for each in stage.cast if typed.copies is None or each.character.seat_id}


@require_safe
def choices(request: HttpRequest, campaign: str, scene: str) -> HttpResponse:
    """Those in the roster whom a half-typed line may mean, starting with the one that Enter adds."""
    seat = seat_in(request.user, campaign, Role.GM)
    stage = stage_for(seat, scene)
    line = request.GET.get("line", "")[: text.LINE]
    typed = extras.read_line(line)
    meant = meant_by(seat, stage, line)
    ruled_out = _ruled_out(stage, typed)
    ids = [] if typed.rows else [pk for pk in extras.search(seat, typed.name) if pk not in ruled_out]
    ids = sorted(ids, key=lambda pk: not (meant and pk == meant.pk))[:CHOICES]
    found = sorted(extras.roster(seat).filter(pk__in=ids), key=lambda character: ids.index(character.pk))
    context = {"seat": seat, "scene": stage.scene, "found": found, "typed": typed, "meant": meant}
    return render(request, "scenes/_choices.html", context)
