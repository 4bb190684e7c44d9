"""The table: a sheet or prep, the scene and the story."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import seat_in
from campaigns.live.parts import Reader
from campaigns.log.kinds import MAX_SEQ
from campaigns.seen import mark_seen, read_stretches
from common import text
from common.http import done
from history.previously import with_previously
from notify.push.views import renew_this_device
from notify.waiting.unread import first_unread, mark_opened
from rolls.pending import pending_calls
from rolls.rows import odds_by_dice
from story.feed import pages
from table.context import Table
from table.prep.pane import draw_pane
from table.prep.places import Place, remembered
from world.models import Note


@require_safe
def page(request: HttpRequest, campaign: str, character: str = "") -> HttpResponse:
    """Show the table, with the story opened at entry `?at=` if that is given."""
    seat = seat_in(request.user, campaign)
    table = Table(Reader.of(request, seat), character)
    context: dict[str, Any] = {
        "seat": seat,
        "table": table,
        "character": table.character,
        "calls": pending_calls(seat),
    }
    if "X-Live" not in request.headers:  # The stream keeps an open page's feed.
        at = text.whole_number(request.GET.get("at", "0"), field="at", low=0, high=MAX_SEQ)
        if at:
            mark_opened(seat, at)
        context |= pages.opening(seat, at) | {"skipped": at and first_unread(seat, before=at)}
        context["entries"] = with_previously(
            seat.campaign, context["entries"], is_newest=not context["later"]
        )
    context |= _panes(request, table) | {"odds": odds_by_dice()}
    return render(request, "table/table.html", context)


def _panes(request: HttpRequest, table: Table) -> dict[str, Any]:
    """The context for the prep pane, and the panes that this browser has closed."""
    seat = table.seat
    is_chosen = "open" in request.GET
    place = Place.read(request.GET) if is_chosen else remembered(seat)
    closed = set(request.COOKIES.get("twofold_closed", "").split(".")) & {"prep", "sheet", "scene", "story"}
    # Prep takes the place of a sheet, and whoever opens a sheet by its name wants that.
    if not place.address or (table.named and not is_chosen):
        closed.add("prep")
    elif is_chosen:
        closed.discard("prep")
    return {
        "place": place,
        "prep": draw_pane(seat, place),
        "has_prep": seat.is_gm and bool(place.address or Note.objects.visible_to(seat).exists()),
        "closed": sorted(closed),
    }


@require_POST
def seen(request: HttpRequest, campaign: str) -> HttpResponse:
    """Record which stretches of the log the reader has seen."""
    seat = seat_in(request.user, campaign)
    mark_seen(seat, read_stretches(request.POST.get("seen", "")))
    renew_this_device(request)
    return done()
