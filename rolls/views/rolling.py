from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import names, seat_in
from campaigns.http import perform
from campaigns.log.pen import Pen
from campaigns.models import Role
from common.errors import Refused
from common.http import done
from common.macros import macros
from rolls.feed.markup import items
from rolls.previews import preview
from rolls.services import marks, rolling
from rolls.services.rolling import Attempt
from rolls.terms import Terms

_RISE = {"HX-Retarget": "#result", "HX-Reswap": "innerHTML"}


def attempt_in(sent: QueryDict) -> Attempt:
    """The audience has no default: a request that lost it must not become an open roll."""
    return Attempt(*(sent.get(name, "") for name in ("task", "audience", "faces", "changed")))


def roll_and_show(request: HttpRequest, campaign: str, act: Callable[[Pen], object]) -> HttpResponse:
    if "nonce" not in request.POST:
        seat_in(request.user, campaign, Role.PLAYER)
        raise Refused("A roll needs a nonce, so that sending it twice makes one roll.")
    pen = perform(request, campaign, act)
    entry, seat = pen.entries[0], pen.seat
    if not seat.sees(entry.audience):
        return HttpResponse(macros("rolls/_entries.html").sealed(entry), headers=_RISE)
    known = {seat.key: seat.name} if entry.audience in ("table", "gm", seat.key) else names(seat.campaign_id)
    return HttpResponse(items([entry], known, campaign), headers=_RISE)


@require_POST
def row(request: HttpRequest, campaign: str) -> HttpResponse:
    sent = request.POST
    character, _, key = sent.get("row", "").partition(":")

    def roll(pen: Pen) -> None:
        rolling.roll_row(pen, character=character, row=key, terms=Terms.sent(sent), attempt=attempt_in(sent))

    try:
        return roll_and_show(request, campaign, roll)
    except marks.NothingChanged as fumbled:
        again = {name: value for name, value in sent.items() if name not in ("nonce", "changed")}
        context = {"campaign": campaign, "task": fumbled.task, "again": again, "changes": marks.CHANGES}
        return HttpResponse(render_to_string("rolls/_what_changed.html", context), status=202, headers=_RISE)


@require_POST
def typed(request: HttpRequest, campaign: str) -> HttpResponse:
    notation, attempt = request.POST.get("roll", ""), attempt_in(request.POST)
    return roll_and_show(
        request, campaign, lambda pen: rolling.roll_typed(pen, notation=notation, attempt=attempt)
    )


@require_safe
def read(request: HttpRequest, campaign: str) -> HttpResponse:
    """How the roll box reads what has been typed so far."""
    seat, notation = seat_in(request.user, campaign), request.GET.get("roll", "")
    context: dict[str, object] = {}
    try:
        if notation.strip():
            context["preview"] = preview(rolling.read_typed(seat, notation))
    except Refused as refusal:
        context["problem"] = refusal.message
    return render(request, "rolls/_reading.html", context)


@require_POST
def clear_mark(request: HttpRequest, campaign: str, character: str, seq: int) -> HttpResponse:
    perform(request, campaign, lambda pen: marks.clear_mark(pen, character=character, seq=seq), Role.GM)
    return done()
