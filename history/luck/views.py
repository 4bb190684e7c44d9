from functools import partial
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from campaigns.access import seat_in
from campaigns.log.kinds import MAX_SEQ
from campaigns.models import Entry, Seat
from characters.access import character_for
from characters.models import Character
from common.errors import Missing, Refused
from common.jobs.models import Job
from common.jobs.running import Done, start
from common.jobs.views import news
from common.view_options import long_running
from history.frame import Frame, session_numbered
from history.luck import charts, tally
from history.luck.chance import Trial
from history.luck.counts import EVERYONE, Counts
from history.luck.report import FAMILY_NAMES, report

CATCH_UP_SECONDS = 0.1
_BAD_SESSION = f"A session is a whole number from 1 to {MAX_SEQ:,}."


class ScopeForm(forms.Form):
    character = forms.CharField(required=False)
    session = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=MAX_SEQ,
        error_messages=dict.fromkeys(("invalid", "min_value", "max_value"), _BAD_SESSION),
    )
    dice = forms.ChoiceField(
        required=False,
        choices={"server": "Server", "hand": "By hand"},
        error_messages={"invalid_choice": "The dice must be one of: server, hand."},
    )


@long_running
@require_safe
def page(request: HttpRequest, campaign: str) -> HttpResponse:
    """Show the luck page for the chosen character, session and kind of dice."""
    seat = seat_in(request.user, campaign)
    form = ScopeForm(request.GET)
    for field, errors in form.errors.items():
        raise Refused(str(errors[0]), field=field)
    character = character_for(seat, key) if (key := form.cleaned_data["character"]) else None
    number = form.cleaned_data["session"]
    session = session_numbered(seat.campaign, number) if number else None
    if number and not session:
        raise Missing(f"This campaign has no session {number}.")
    dice = form.cleaned_data["dice"]
    cast = dict(Character.objects.visible_to(seat).values_list("key", "name"))
    context: dict[str, Any] = {
        "seat": seat,
        "character": character,
        "cast": cast,
        "session": session,
        "frame": Frame(seat, "luck", session, request.GET),
        "counting": None if session else _counting(request, seat),
    }
    if not context["counting"]:
        found = tally.totals(seat, character=character.key if character else EVERYONE, session=session)
        by_hand = dice == "hand" if dice else not found[False].rolls and bool(found[True].rolls)
        last = min(session.last or MAX_SEQ, seat.campaign.seq) if session else seat.campaign.seq
        context |= {
            "by_hand": by_hand,
            "others": found[not by_hand].rolls,
            "everything": "all" in request.GET,
        }
        context |= _findings(seat, found[by_hand], cast, last)
    return render(request, "history/luck/page.html", context)


def _counting(request: HttpRequest, seat: Seat) -> Job | None:
    """Brings the totals up to date, or gives the job that is doing so."""
    job = next((job for job in news(request) if job.running), None)
    if not job and not tally.catch_up(seat.campaign_id, CATCH_UP_SECONDS):
        job = start(request, "Counting the rolls", partial(_count, seat.campaign_id, request.path))
    return job if job and job.running else None


def _count(campaign_id: int, page: str) -> Done:
    """Bring the luck totals up to date, as a job that ends at `page`."""
    tally.catch_up(campaign_id)
    return Done(url=page)


def _findings(seat: Seat, counts: Counts, cast: dict[str, str], last: int) -> dict[str, Any]:
    """The luck page's context for these counts: the report, the rollers and the timeline."""
    timeline = charts.timeline(counts) if counts.periods else None
    rollers = [(key, Trial.of(vector)) for key, vector in counts["characters"].items() if key in cast]
    times = Entry.objects.visible_to(seat).order_by("-seq").values_list("at", flat=True)
    return {
        "report": report(counts),
        "rollers": sorted(rollers, key=lambda pair: (-pair[1].tries, pair[0])),
        "timeline": timeline,
        "checkpoints": [
            (times.filter(seq__lte=min(seq, last))[0], trial)
            for seq, trial in (timeline.checkpoints if timeline else ())
        ],
        "charts": charts,
        "FAMILY_NAMES": FAMILY_NAMES,
    }
