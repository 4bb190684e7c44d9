from collections import defaultdict

from django.core.paginator import Paginator
from django.db.models import BooleanField, ExpressionWrapper, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from campaigns.access import seat_in
from characters.models import ITEM, Character, Row
from common import db
from rolls.pending import pending_calls
from rolls.rows import SheetRows, marks_by_row, problem_with
from rolls.terms import Terms

PAGE = 60
_IS_NPC = ExpressionWrapper(Q(seat=None), BooleanField())


@require_safe
def page(request: HttpRequest, campaign: str) -> HttpResponse:
    seat, terms = seat_in(request.user, campaign), Terms.sent(request.GET)
    listed = Character.objects.visible_to(seat).defer("notes", "gm_note").select_related("seat")
    cast = Paginator(listed.order_by("retired", _IS_NPC, "pk"), PAGE).get_page(request.GET.get("page"))
    rows: dict[int, SheetRows] = defaultdict(SheetRows)
    if active := [character.pk for character in cast if not character.retired]:
        clause = f"WHERE character_id IN ({db.places(active)}) AND kind <> %s ORDER BY position"
        for row in db.select(Row, clause, *active, ITEM):
            rows[row.character_id].add(row)
    context = {
        "seat": seat,
        "cast": cast,
        "rows": rows,
        "marks": marks_by_row(seat.campaign),
        "terms": terms,
        "problem": problem_with(terms),
        "calls": pending_calls(seat),
    }
    return render(request, "scenes/party.html", context)
