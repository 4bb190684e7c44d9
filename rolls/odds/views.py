from collections.abc import Callable
from typing import Any, TypeVar

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from common import text
from common.errors import Refused
from common.limits import rates
from common.limits.decorators import limit_reads
from common.marks import Pool, runs_in
from rolls.odds import abilities, scores
from rolls.previews import preview
from rolls.terms import MODES
from rules.d2 import AttributeTest
from rules.notation import MAX_LENGTH, parse_scale, parse_score, parse_target
from rules.scores import HUMAN

T = TypeVar("T")

DEFAULTS = {"show": "percent", "score": "3+h", "mode": "against", "against": "3", "convert": "6 C", "to": "B"}
# Anyone may ask, so the work queues apart from rolls.
ODDS_POOL = Pool("odds", 1)


@runs_in(ODDS_POOL)
@limit_reads(rates.ODDS)
@login_not_required
@require_safe
def page(request: HttpRequest) -> HttpResponse:
    typed = {name: request.GET.get(name, default) for name, default in DEFAULTS.items()}
    errors: dict[str, str] = {}

    def read(field: str, parse: Callable[[str], T]) -> T | None:
        try:
            with text.about(field):
                return parse(text.clean(typed[field], field=field, limit=MAX_LENGTH, label="That"))
        except Refused as refusal:
            errors[field] = refusal.message
            return None

    read("show", lambda show: text.one_of(show, ("percent", "fraction"), field="show"))
    mode = read("mode", lambda mode: text.one_of(mode, MODES, field="mode"))
    score, against = read("score", parse_score), None
    if mode in ("target", "against"):
        parse = parse_target if mode == "target" else parse_score
        against = read("against", lambda other: parse(other, score.scale if score else HUMAN))
    context: dict[str, Any] = {"typed": typed, "errors": errors, "abilities": abilities, "test": None}
    if score and (against or mode == "none"):
        test = AttributeTest(score, against)
        context |= {
            "test": test,
            "preview": preview(test),
            "spreads": scores.spreads(test),
            "groupings": scores.groupings(test),
        }
    original, scale = read("convert", parse_score), read("to", parse_scale)
    context |= {
        "original": original,
        "scale": scale,
        "conversions": scores.neighbours(original, scale) if original and scale else [],
    }
    return render(request, "odds/page.html", context)
