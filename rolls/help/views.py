from collections.abc import Sequence

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from campaigns.access import names, seat_in
from campaigns.log.tasks import tasks_of
from campaigns.log.visibility import entry_for
from common import text
from common.errors import Missing
from common.limits import rates
from common.limits.decorators import limit_reads
from rolls.cards import sentences
from rolls.cards.explain import Explained, Wording, explain
from rolls.dice import faces_for
from rolls.help.reasons import steps_of
from rolls.kinds import Contest, Result
from rolls.previews import preview
from rolls.terms import Terms
from rules.notation import Roll, parse_rating, parse_roll
from rules.results import judge


def _judged(roll: Roll, faces: Sequence[int], wording: Wording | None = None) -> tuple[str, Explained]:
    """Return the outcome of these faces, and its explanation."""
    result = Result(**judge(roll, faces))
    return result.outcome or "", explain(result, wording)


def _example(notation: str, *faces: int) -> tuple[str, Explained]:
    """Judge and explain a roll with given faces, as an example for the rules page."""
    return _judged(parse_roll(notation), faces)


@login_not_required
@require_safe
def page(request: HttpRequest) -> HttpResponse:
    """Show the page that explains the rules."""
    return render(request, "rolls/help/rules.html", {"example": _example, "Terms": Terms})


@limit_reads(rates.PRACTICE)
@login_not_required
@never_cache
@require_safe
def practice(request: HttpRequest) -> HttpResponse:
    """Make and show a roll that goes in no log. A campaign, if named, gives only its wording."""
    key = request.GET.get("campaign")
    wording = Wording.of(seat_in(request.user, text.clean(key, field="campaign")).campaign) if key else None
    with text.refusals_at("rating"):
        rating = parse_rating(text.clean(request.GET.get("rating", ""), field="rating"))
    roll = Terms.sent(request.GET).roll_for(rating)
    outcome, result = _judged(roll, faces_for(roll), wording)
    return render(request, "rolls/help/practice.html", {"outcome": outcome, "result": result})


@require_safe
def why(request: HttpRequest, campaign: str, seq: int) -> HttpResponse:
    """Explain one result of the log, step by step."""
    seat = seat_in(request.user, campaign)
    entry = entry_for(seat, seq)
    facts = entry.facts
    if not isinstance(facts, Result):
        raise Missing("There is no such roll.")
    roller = sentences.roller(entry, names(seat.campaign_id))
    context = {
        "seat": seat,
        "entry": entry,
        "title": "The contest" if isinstance(facts, Contest) else f"{roller}’s roll",
        "result": explain(facts),
        "steps": steps_of(facts, Wording.of(seat.campaign).for_task(tasks_of([entry])[entry.seq])),
        "preview": preview(facts.parsed),
    }
    return render(request, "rolls/help/reasons.html", context)
