"""Drawing the prep pane. A player gets the same pane to read in, with none of a GM's controls."""

from typing import Any

from django.template.loader import render_to_string
from markupsafe import Markup

from campaigns.models import Seat
from characters.access import reads_sheet, rows_of
from characters.models import RATINGS, Character
from common.errors import Missing
from scenes.clocks.jinja import clocks_of_scene
from scenes.models import Scene
from scenes.stage import stage_for
from table.prep.decorating import with_controls
from table.prep.places import CHOOSING, Place, Source
from table.prep.script import Script
from world import shelves

MOST_SCENES = 30


def draw_pane(seat: Seat, place: Place) -> Markup:
    """Draw what the pane holds at this place."""
    context = {"seat": seat, "campaign": seat.campaign, "place": place}
    template, more = _contents(seat, place) if place.address else ("_page", {})
    return Markup(render_to_string(f"table/prep/{template}.html", context | more))


def _contents(seat: Seat, place: Place) -> tuple[str, dict[str, Any]]:
    """The name of the template for a place, and what it draws."""
    try:
        thing = place.thing_for(seat)
    except Missing:
        if not seat.is_gm:
            return "gone", {}
        return "choosing", choices(seat) | {"is_gone": place.address != CHOOSING}
    if isinstance(thing, Character):
        is_read = reads_sheet(seat, thing)
        ratings = [row for row in rows_of(thing) if row.kind in RATINGS] if is_read else []
        return "character", {"character": thing, "is_read": is_read, "ratings": ratings}
    if isinstance(thing, Scene):
        stage = stage_for(seat, thing.key)
        clocks = clocks_of_scene(seat, thing.key)
        return "scene", _script(seat, thing, place) | {"stage": stage, "scene_clocks": clocks}
    return "note", _script(seat, thing, place)


def _script(seat: Seat, source: Source, place: Place) -> dict[str, Any]:
    """The context for a note's text, or a scene's."""
    script = Script(seat, source)
    page = script.page_at(place.part)
    html = with_controls(script, page, place) if seat.may_run else script.html(page)
    return {"source": source, "html": html, "page": page}


def choices(seat: Seat, typed: str = "") -> dict[str, Any]:
    """The notes and scenes that a GM can open, or those that fit what was `typed`."""
    waiting = Scene.objects.visible_to(seat).filter(started=False, title__icontains=typed).defer("words")
    return {"shelves": shelves.shelves(seat, typed=typed), "scenes": waiting.order_by("-pk")[:MOST_SCENES]}
