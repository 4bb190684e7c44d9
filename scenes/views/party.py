"""The party screen: every sheet, side by side."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.core.paginator import Paginator
from django.db.models import BooleanField, ExpressionWrapper, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from campaigns.access import seat_in
from campaigns.live.parts import Reader
from characters.models import ITEM, Character, Row
from rolls.pending import pending_calls
from rolls.rows import SheetRows, marks_by_row, problem_with
from rolls.terms import Terms

PAGE = 60
_IS_NPC = ExpressionWrapper(Q(seat=None), BooleanField())


def card_rows(characters: Iterable[Character]) -> dict[int, SheetRows]:
    rows: dict[int, SheetRows] = defaultdict(SheetRows)
    playing = [character.pk for character in characters if not character.retired]
    for row in Row.objects.filter(character__in=playing).exclude(kind=ITEM):
        rows[row.character_id].add(row)
    return rows


def party_context(reader: Reader) -> dict[str, Any]:
    seat, terms = reader.seat, Terms.sent(reader.query)
    listed = Character.objects.visible_to(seat).defer("notes", "gm_note").select_related("seat")
    cast = Paginator(listed.order_by("retired", _IS_NPC, "pk"), PAGE).get_page(reader.query.get("page"))
    return {
        "seat": seat,
        "cast": cast,
        "free": Character.objects.visible_to(seat).still_free() if seat.campaign.charge_advances else (),
        "present": Character.objects.visible_to(seat).with_player().values_list("pk", flat=True),
        "rows": card_rows(cast),
        "marks": marks_by_row(seat.campaign),
        "terms": terms,
        "problem": problem_with(terms),
    }


@require_safe
def page(request: HttpRequest, campaign: str) -> HttpResponse:
    seat = seat_in(request.user, campaign)
    context = party_context(Reader.of(request, seat)) | {"calls": pending_calls(seat)}
    return render(request, "scenes/party.html", context)
