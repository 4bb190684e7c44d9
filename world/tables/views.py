from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST
from django_htmx.http import trigger_client_event

from campaigns.http import perform
from campaigns.live.replies import reply_with_parts
from campaigns.log.pen import Pen
from world.tables.finding import Part
from world.tables.services import roll_part, roll_table

_MOST_CLUES = 4


def _result(request: HttpRequest, pen: Pen) -> HttpResponse:
    """Respond with the result of the roll just made, if the seat may see it."""
    entry = pen.entries[-1]
    result = render(
        request, "world/tables/_result.html", {"entry": entry if pen.seat.sees(entry.audience) else None}
    )
    return reply_with_parts(request, pen, result)


@require_POST
def roll(request: HttpRequest, campaign: str, note: str) -> HttpResponse:
    """Roll on one of a note's tables: the one that a page showed, or else the one `at` a heading or block."""
    sent = request.POST
    seen_by = sent.get("audience", "")

    def act(pen: Pen) -> None:
        if "table" in sent:
            clues = sent.get("clues", "").split("\t")[:_MOST_CLUES]
            roll_table(pen, note=note, digest=sent["table"], clues=clues, seen_by=seen_by)
        else:
            roll_part(pen, part=Part(note, sent.get("at", "")), seen_by=seen_by)

    pen = perform(request, campaign, act)
    return trigger_client_event(_result(request, pen), "twofold:landed", {"line": pen.answer})
