import re
from urllib.parse import urlencode

from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from campaigns.access import names, seat_in
from campaigns.log.format import fingerprint
from campaigns.log.kinds import MAX_SEQ, Names
from campaigns.models import GameSession, Seat
from common import db, text
from common.errors import Refused
from common.http import go_to, public_url
from rolls.feed.markup import FEED_LENGTH, items
from rolls.history import choices
from rolls.history.chat import as_markdown
from rolls.history.filters import FAMILIES, NAMES, Filters
from rolls.history.pages import by_session, find
from rolls.history.recap import recap_of
from rolls.history.spreadsheet import csv_response


def _timeline(seat: Seat, filters: Filters, known: Names, after: int = 0) -> dict[str, object]:
    entries = find(seat, filters, limit=FEED_LENGTH + 1, after=after)
    shown, earlier = entries[:FEED_LENGTH], ""
    if len(entries) > FEED_LENGTH:
        earlier = urlencode(filters._replace(before=shown[-1].seq).query())
    stretches = [(each, items(each.entries, known, seat.campaign.key)) for each in by_session(shown)]
    return {"seat": seat, "stretches": stretches, "earlier": earlier, "after": after}


@require_safe
def page(request: HttpRequest, campaign: str) -> HttpResponse:
    seat = seat_in(request.user, campaign)
    if "X-Live" in request.headers:  # Only the frame is refreshed: the page's script keeps the timeline.
        return render(request, "campaigns/base.html", {"seat": seat})
    if number := re.fullmatch(r"\s*#([0-9]{1,9})\s*", request.GET.get("q", "")):
        return go_to(request, "entry", campaign, int(number[1]))
    known = names(seat.campaign_id)
    try:
        filters, problem = Filters.sent(request.GET), None
        timeline = _timeline(seat, filters, known)
    except Refused as refusal:
        filters, problem, timeline = Filters(), refusal, {"seat": seat}
    typed = {name: request.GET.get(name, "").strip() for name in NAMES}
    context = {
        "typed": typed,
        "problem": problem,
        "query": urlencode(filters._replace(before=None).query()),
        "characters": choices.characters(seat, typed["character"]),
        "players": known,
        "ratings": choices.ratings(seat),
        "families": FAMILIES,
    }
    return render(request, "history/page.html", timeline | context, status=problem.status if problem else 200)


@require_safe
def more(request: HttpRequest, campaign: str) -> HttpResponse:
    """The timeline's entries between `after` and `before`."""
    seat = seat_in(request.user, campaign)
    after = text.whole_number(request.GET.get("after", "0"), field="after", low=0, high=MAX_SEQ)
    timeline = _timeline(seat, Filters.sent(request.GET), names(seat.campaign_id), after)
    return render(request, "history/_timeline.html", timeline)


@require_safe
def log_csv(request: HttpRequest, campaign: str) -> StreamingHttpResponse:
    return csv_response(seat_in(request.user, campaign), Filters.sent(request.GET))


@require_safe
def recap(request: HttpRequest, campaign: str, number: int) -> HttpResponse:
    seat = seat_in(request.user, campaign)
    clause = "WHERE campaign_id = %s AND number IN (%s, %s) ORDER BY number"
    sessions = db.select(GameSession, clause, seat.campaign_id, number, number + 1)
    if not sessions or sessions[0].number != number:
        raise Http404("There is no such game session.")
    told, mark = recap_of(seat.campaign, sessions[0]), fingerprint(seat.campaign.seq, seat.campaign.head)
    address = public_url(request, reverse("recap", args=[campaign, number]))
    context = {
        "seat": seat,
        "recap": told,
        "has_next": len(sessions) > 1,
        "fingerprint": mark,
        "copied": as_markdown(told, campaign=seat.campaign.name, address=address, fingerprint=mark),
    }
    return render(request, "history/recap.html", context)
