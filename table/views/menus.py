"""The menus of the GM's table. Each is fetched as it opens, so the page itself stays small."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_safe

from campaigns.access import seat_in
from campaigns.live.parts import Reader
from campaigns.models import Role
from characters.models import ABILITY, ATTRIBUTE
from common.macros import macros
from rolls.views.ask_form import AskForm
from scenes.models import Scene
from table import ask_card
from table.context import Table

MOST_OFFERED = 30


def _table(request: HttpRequest, campaign: str) -> Table:
    """Require a GM, and return their `Table`."""
    return Table(Reader.of(request, seat_in(request.user, campaign, Role.GM)), request.GET.get("sheet", ""))


def _menu(name: str, table: Table, *more: object) -> HttpResponse:
    """Reply with the menu that the macro of this name draws."""
    return HttpResponse(getattr(macros("table/_menus.html"), name)(table, *more))


@require_safe
def odds(request: HttpRequest, campaign: str) -> HttpResponse:
    """Answer the Ask card with the odds that its page does not hold, as for a bonus or a contest."""
    table = _table(request, campaign)
    return JsonResponse(ask_card.odds_of(ask_card.faces_at(table), AskForm.read(table.campaign, request.GET)))


@require_safe
def order(request: HttpRequest, campaign: str) -> HttpResponse:
    """Serve the menu that starts and stops turns, and rolls for their order."""
    table = _table(request, campaign)
    sheets = table.sheets([member for member in table.cast if not member.down]).values()
    ratings = {
        ABILITY: ask_card.commonest(rated for rows in sheets for rated in rows.abilities)[:MOST_OFFERED],
        ATTRIBUTE: ask_card.commonest(rated for rows in sheets for rated in rows.attributes)[:MOST_OFFERED],
    }
    return _menu("order", table, ratings)


@require_safe
def add(request: HttpRequest, campaign: str) -> HttpResponse:
    """Serve the menu that adds to the cast, or adds a clock."""
    return _menu("add", _table(request, campaign))


@require_safe
def scenes(request: HttpRequest, campaign: str) -> HttpResponse:
    """Serve the menu of scenes that are not live, with those never started first."""
    table = _table(request, campaign)
    resting = Scene.objects.visible_to(table.seat).exclude(key=table.campaign.scene).defer("words")
    return _menu("scenes", table, resting.order_by("started", "-pk")[:MOST_OFFERED])


@require_safe
def member(request: HttpRequest, campaign: str, character: str) -> HttpResponse:
    """Serve the menu for one member of the cast."""
    table = _table(request, campaign)
    found = table.member(character)
    return _menu("member", table, found, table.sheets([found])[found.character_id])
