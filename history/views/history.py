import re
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from campaigns.access import names, seat_in
from campaigns.log.kinds import MAX_SEQ, Names
from campaigns.log.visibility import in_the_history
from campaigns.models import Seat
from common import text
from common.errors import Refused
from common.http import go_to
from common.view_options import Pool, long_running, runs_in
from history import choices
from history.filters import ROLLS, Filters, groups, label_of_kind
from history.frame import Frame, session_numbered
from history.pages import find, in_sections
from history.spreadsheet import csv_response
from story.feed.markup import FEED_LENGTH, every_item
from story.feed.pages import fitting

# A search may read the whole log, so it stays off the threads that serve rolls.
_SEARCHES = Pool("search", 2)
_ARRIVALS = 8
_RECENT = 1000
# A stream takes only so much of a page's choices.
_LONGEST_LIVE_QUERY = 1900


def _timeline(seat: Seat, filters: Filters, known: Names, after: int = 0) -> dict[str, object]:
    """Return the context for one page of the entries that pass the filters."""
    entries = find(seat, filters, limit=FEED_LENGTH + 1, after=after)
    shown = fitting(entries[:FEED_LENGTH])
    earlier = ""
    if len(entries) > len(shown):
        earlier = urlencode(filters.query() | {"before": shown[-1].seq})
    sections = in_sections(seat, shown, every_item(shown, known, seat))
    return {"seat": seat, "sections": sections, "earlier": earlier, "after": after}


def arrivals_context(seat: Seat, filters: Filters) -> dict[str, object]:
    """The last few matches among recent entries. A page further behind than `since` asks for `more`."""
    # In whole steps, or a page whose filters pass nothing would fall behind with every entry.
    since = max(seat.campaign.seq // _RECENT - 1, 0) * _RECENT
    found = find(seat, filters, limit=_ARRIVALS, after=since)
    entries = fitting(found)
    if len(found) == _ARRIVALS or len(entries) < len(found):
        since = entries[-1].seq - 1
    sections = in_sections(seat, entries, every_item(entries, names(seat.campaign_id), seat))
    return {"seat": seat, "sections": sections, "earlier": "", "since": since}


@runs_in(_SEARCHES)
@require_safe
def page(request: HttpRequest, campaign: str, view: str = "history") -> HttpResponse:
    """Show everything or only the rolls, filtered by the query. A search for "#12" goes to that entry."""
    seat = seat_in(request.user, campaign)
    frame = Frame(seat, view, query=request.GET)
    typed = {name: request.GET.get(name, "").strip() for name in Filters.base_fields}
    known = names(seat.campaign_id)
    query = {}
    problem = None
    try:
        if number := re.fullmatch(r"#([0-9]{1,18})", typed["q"]):
            if not in_the_history(seat).filter(seq=int(number[1])).exists():
                raise Refused(f"This campaign has no entry {typed['q']} that you can see.", field="q")
            return go_to(request, "entry", campaign, int(number[1]))
        filters = Filters.sent(request.GET.dict() | ({"kind": ROLLS} if view == "rolls" else {}))
        if filters.cleaned_data["session"]:
            frame.session = session_numbered(seat.campaign, filters.cleaned_data["session"])
        # A page that is catching up keeps its timeline, and needs only what is new.
        catching_up = "X-Live" in request.headers
        timeline = arrivals_context(seat, filters) if catching_up else _timeline(seat, filters, known)
        query = filters.query()
    except Refused as refusal:
        problem = refusal
        timeline = {"seat": seat}
    newest = urlencode({name: value for name, value in query.items() if name != "before"})
    context = {
        "live": not (problem or "before" in query) and len(newest) <= _LONGEST_LIVE_QUERY,
        "typed": typed,
        "problem": problem,
        "query": urlencode(query),
        "newest": newest,
        "characters": choices.characters(seat, query.get("character", "")),
        "scenes": choices.scenes(seat, query.get("scene", "")) if view != "rolls" or typed["scene"] else {},
        "players": known,
        "ratings": choices.ratings(seat),
        "kinds": groups(),
        "kind_named": label_of_kind(typed["kind"]),
        "frame": frame,
    }
    return render(request, "history/page.html", timeline | context, status=problem.status if problem else 200)


@runs_in(_SEARCHES)
@require_safe
def more(request: HttpRequest, campaign: str) -> HttpResponse:
    """The timeline's entries between `after` and `before`."""
    seat = seat_in(request.user, campaign)
    after = text.whole_number(request.GET.get("after", "0"), field="after", low=0, high=MAX_SEQ)
    timeline = _timeline(seat, Filters.sent(request.GET), names(seat.campaign_id), after)
    return render(request, "history/_timeline.html", timeline)


@long_running
@require_safe
def log_csv(request: HttpRequest, campaign: str) -> StreamingHttpResponse:
    """Download the filtered log as CSV."""
    return csv_response(seat_in(request.user, campaign), Filters.sent(request.GET))
