from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST
from django_htmx.http import trigger_client_event

from campaigns.http import perform
from campaigns.live.replies import reply_with_parts
from campaigns.log.pen import Pen
from world.tables.services import roll_table


def _result(request: HttpRequest, pen: Pen) -> HttpResponse:
    """Respond with the result of the roll just made, if the seat may see it."""
    entry = pen.entries[-1]
    result = render(
        request, "world/tables/_result.html", {"entry": entry if pen.seat.sees(entry.audience) else None}
    )
    return reply_with_parts(request, pen, result)


@require_POST
def roll(request: HttpRequest, campaign: str, note: str) -> HttpResponse:
    """Roll on one of a note's tables, and tell the page which line came up."""
    table = request.POST.get("table", "")
    seen_by = request.POST.get("audience", "")
    pen = perform(request, campaign, lambda pen: roll_table(pen, note=note, table=table, seen_by=seen_by))
    return trigger_client_event(_result(request, pen), "twofold:landed", {"line": pen.answer})
