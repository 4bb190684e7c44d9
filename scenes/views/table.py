"""The table: one sheet beside the feed."""

from typing import Any

from django.db.models import Case, When
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import names, seat_in
from campaigns.http import perform
from campaigns.live.parts import Reader
from campaigns.log.kinds import MAX_SEQ
from campaigns.log.visibility import newest
from campaigns.models import Seat
from campaigns.services import seats
from characters.access import character_for, may_play, rows_of
from characters.models import Character
from common import text
from common.http import done
from rolls.feed.markup import FEED_LENGTH, items
from rolls.pending import pending_calls, waiting_for
from rolls.rows import SheetRows, marks_by_row, problem_with
from rolls.terms import Terms
from scenes import posts

_SWITCHER = 24


def _feed(seat: Seat, before: int) -> dict[str, object]:
    entries = newest(seat, before=before, limit=FEED_LENGTH)
    more = len(entries) == FEED_LENGTH and entries[-1].seq > 1
    return {
        "entries": list(
            zip(entries, items(entries, names(seat.campaign_id), seat.campaign.key), strict=True)
        ),
        "earlier": entries[-1].seq if more else None,
    }


def _party(seat: Seat) -> list[tuple[str, str, int | None]]:
    """Each player's character as its key, name and seat, with this seat's own first."""
    playing = Character.objects.visible_to(seat).filter(seat__isnull=False, retired=False)
    own_first = playing.order_by(Case(When(seat=seat, then=0), default=1), "pk")
    return list(own_first.values_list("key", "name", "seat_id")[:_SWITCHER])


def sheet_context(reader: Reader, character: str = "") -> dict[str, Any]:
    """With no character named, the reader's own, if they have one."""
    seat, terms = reader.seat, Terms.sent(reader.query)
    party = _party(seat)
    key = character or next((key for key, _, seat_id in party if seat_id == seat.pk), "")
    shown = character_for(seat, key) if key else None
    return {
        "seat": seat,
        "party": party,
        "character": shown,
        "rows": SheetRows(rows_of(shown) if shown else ()),
        "marks": marks_by_row(seat.campaign, shown) if shown else {},
        "plays": shown is not None and may_play(seat, shown),
        "terms": terms,
        "problem": problem_with(terms),
    }


@require_safe
def page(request: HttpRequest, campaign: str, character: str = "") -> HttpResponse:
    seat = seat_in(request.user, campaign)
    context = sheet_context(Reader.of(request, seat), character) | {"calls": pending_calls(seat)}
    if "X-Live" not in request.headers:  # The stream keeps an open page's feed.
        context |= _feed(seat, seat.campaign.seq + 1)
    return render(request, "scenes/table.html", context)


@require_safe
def earlier(request: HttpRequest, campaign: str, before: int) -> HttpResponse:
    seat = seat_in(request.user, campaign)
    return render(request, "rolls/_feed.html", {"seat": seat, **_feed(seat, before)})


@require_POST
def say(request: HttpRequest, campaign: str) -> HttpResponse:
    perform(request, campaign, lambda pen: posts.say(pen, line=request.POST.get("text", "")))
    return done()


@require_POST
def seen(request: HttpRequest, campaign: str) -> HttpResponse:
    seat = seat_in(request.user, campaign)
    seats.mark_seen(
        seat=seat, seq=text.whole_number(request.POST.get("seq", ""), field="seq", low=0, high=MAX_SEQ)
    )
    return done()


@require_safe
def waiting(request: HttpRequest, campaign: str) -> HttpResponse:
    """What a tab with no stream open needs to know."""
    seat = seat_in(request.user, campaign)
    return JsonResponse({"calls": waiting_for([seat]).count(), "seq": seat.campaign.seq})
