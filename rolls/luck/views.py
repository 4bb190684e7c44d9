from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from campaigns.access import seat_in
from campaigns.log.kinds import MAX_SEQ
from campaigns.log.visibility import newest
from campaigns.models import GameSession, Seat
from characters.access import character_for
from characters.models import Character
from common import db, text
from rolls.luck import charts, tally
from rolls.luck.chance import Trial
from rolls.luck.counts import EVERYONE, Counts
from rolls.luck.report import FAMILY_NAMES, report

CATCH_UP_SECONDS = 0.4
RECENT_SESSIONS = 50
DICE = ("server", "hand")


@require_safe
def page(request: HttpRequest, campaign: str) -> HttpResponse:
    seat, asked = seat_in(request.user, campaign), request.GET
    character = character_for(seat, key) if (key := asked.get("character")) else None
    session, sessions = _sessions(seat, asked.get("session", ""))
    dice = text.one_of(asked["dice"], DICE, field="dice") if asked.get("dice") else None
    cast = dict(Character.objects.visible_to(seat).values_list("key", "name"))
    context: dict[str, Any] = {
        "seat": seat,
        "character": character,
        "cast": cast,
        "session": session,
        "sessions": sessions,
        "progress": tally.catch_up(seat.campaign_id, CATCH_UP_SECONDS),
    }
    if context["progress"] == 1:
        found = tally.totals(
            seat, character=character.key if character else EVERYONE, session=session.number if session else 0
        )
        by_hand = dice == "hand" if dice else not found[False].rolls and bool(found[True].rolls)
        last = min(session.last or MAX_SEQ, seat.campaign.seq) if session else seat.campaign.seq
        context |= {"by_hand": by_hand, "others": found[not by_hand].rolls, "everything": "all" in asked}
        context |= _findings(seat, found[by_hand], cast, last)
    return render(request, "luck/page.html", context)


def _sessions(seat: Seat, typed: str) -> tuple[GameSession | None, list[GameSession]]:
    """The one asked for, and the ones to offer."""
    mine = "WHERE campaign_id = %s"
    recent = db.select(
        GameSession, f"{mine} ORDER BY number DESC LIMIT %s", seat.campaign_id, RECENT_SESSIONS
    )
    if not typed:
        return None, recent
    number = text.whole_number(typed, field="session", low=1, high=MAX_SEQ)
    for session in db.select(GameSession, f"{mine} AND number = %s", seat.campaign_id, number):
        return session, recent if session in recent else [*recent, session]
    raise Http404(f"This campaign has no session {number}.")


def _findings(seat: Seat, counts: Counts, cast: dict[str, str], last: int) -> dict[str, Any]:
    timeline = charts.timeline(counts) if counts.stretches else None
    rollers = [(key, Trial.of(vector)) for key, vector in counts["characters"].items() if key in cast]
    return {
        "report": report(counts),
        "rollers": sorted(rollers, key=lambda pair: (-pair[1].tries, pair[0])),
        "timeline": timeline,
        "checkpoints": [
            (newest(seat, before=min(seq, last) + 1, limit=1)[0].at, trial)
            for seq, trial in (timeline.checkpoints if timeline else ())
        ],
        "charts": charts,
        "FAMILY_NAMES": FAMILY_NAMES,
    }
