from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from common.limits import rates
from common.limits.decorators import limit_reads
from common.view_options import Pool, runs_in
from rolls.odds import abilities, scores
from rolls.odds.forms import OddsForm
from rolls.previews import preview

# Anyone may ask, so the work queues apart from rolls.
ODDS_POOL = Pool("odds", 1)


@runs_in(ODDS_POOL)
@limit_reads(rates.ODDS)
@login_not_required
@require_safe
def page(request: HttpRequest) -> HttpResponse:
    """Show the odds calculator, for the scores in the query string."""
    form = OddsForm(request.GET)
    errors = {field: messages[0] for field, messages in form.errors.items()}
    test = form.test()
    original = form.cleaned_data.get("convert")
    scale = form.cleaned_data.get("to")
    context = {
        "typed": form.data,
        "errors": errors,
        "abilities": abilities,
        "test": test,
        "original": original,
        "scale": scale,
        "conversions": scores.neighbours(original, scale) if original and scale else [],
    }
    if test:
        context |= {
            "preview": preview(test),
            "spreads": scores.spreads(test),
            "groupings": scores.groupings(test),
        }
    return render(request, "rolls/odds/page.html", context)
