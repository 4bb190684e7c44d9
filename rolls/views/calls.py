from contextlib import suppress

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import reswap, retarget

from campaigns.access import seat_in
from campaigns.http import perform
from campaigns.log.pen import Pen, writing
from campaigns.models import Role, Seat
from characters.models import ABILITY, Character
from common.errors import Conflict
from common.http import done, go
from rolls.kinds import Called
from rolls.models import Call
from rolls.services import calls
from rolls.terms import Terms
from rolls.views.rolling import attempt_in, roll_and_show

# A large cast rolls in several transactions, so that other tables' rolls get their turn.
ROLLS_AT_ONCE = 25


@require_safe
def page(request: HttpRequest, campaign: str) -> HttpResponse:
    seat = seat_in(request.user, campaign, Role.GM)
    cast = Character.objects.visible_to(seat).filter(retired=False)
    context = {
        "seat": seat,
        "cast": sorted(
            cast.only("key", "name", "seat", "hidden"), key=lambda character: not character.seat_id
        ),
        "with_player": set(cast.with_player().values_list("pk", flat=True)),
        "ratings": calls.ratings_in_play(seat),
        "terms": Terms(),
    }
    return render(request, "rolls/new_call.html", context)


def _roll_now_if_asked(request: HttpRequest, pen: Pen, call: Call) -> None:
    if "now" in request.POST:
        calls.answer_all(pen, call=call.key, most=ROLLS_AT_ONCE)


def _roll_the_rest(request: HttpRequest, seat: Seat, call: str) -> None:
    with suppress(Conflict):  # Someone else has ended the call meanwhile.
        while calls.is_waiting(seat, call):
            with writing(request.user, seat.campaign.key, Role.GM) as pen:
                calls.answer_all(pen, call=call, most=ROLLS_AT_ONCE)


def _to_the_feed(request: HttpRequest, campaign: str) -> HttpResponse:
    return go(request, reverse("table", args=[campaign]) + "#rolls")


@require_POST
def create(request: HttpRequest, campaign: str) -> HttpResponse:
    def call(pen: Pen) -> None:
        sent = request.POST
        kind = sent.get("kind", "")
        if kind == ABILITY and "unlisted" not in sent:
            calls.check_listed(pen.seat, sent.get("rating", ""))
        made = calls.call_for(
            pen,
            characters=sent.getlist("character"),
            kind=kind,
            rating=sent.get("rating", ""),
            terms=Terms.sent(sent),
            attempt=attempt_in(sent),
        )
        _roll_now_if_asked(request, pen, made)

    try:
        pen = perform(request, campaign, call, Role.GM)
    except calls.Unlisted as unlisted:
        context = {"campaign": campaign, "unlisted": unlisted, "now": "now" in request.POST}
        question = HttpResponse(render_to_string("rolls/_unlisted.html", context), status=202)
        return reswap(retarget(question, "#unlisted"), "innerHTML")
    if "now" in request.POST:
        _roll_the_rest(request, pen.seat, pen.entries[0].facts_as(Called).call)
    return _to_the_feed(request, campaign)


@require_POST
def contest(request: HttpRequest, campaign: str) -> HttpResponse:
    sent = request.POST

    def side(n: int) -> calls.Side:
        rating = sent.get(f"rating_{n}") or sent.get("rating_1", "")
        return calls.Side(
            sent.get(f"character_{n}", ""), rating, Terms.sent({"pips": sent.get(f"pips_{n}")}).pips
        )

    def start(pen: Pen) -> None:
        made = calls.start_contest(
            pen, sides=(side(1), side(2)), on=sent.get("on", ""), attempt=attempt_in(sent)
        )
        _roll_now_if_asked(request, pen, made)

    perform(request, campaign, start, Role.GM)
    return _to_the_feed(request, campaign)


@require_POST
def answer(request: HttpRequest, campaign: str, call: str, character: str) -> HttpResponse:
    faces = request.POST.get("faces", "")
    return roll_and_show(
        request, campaign, lambda pen: calls.answer_call(pen, call=call, character=character, faces=faces)
    )


@require_POST
def answer_all(request: HttpRequest, campaign: str, call: str) -> HttpResponse:
    pen = perform(
        request, campaign, lambda pen: calls.answer_all(pen, call=call, most=ROLLS_AT_ONCE), Role.GM
    )
    _roll_the_rest(request, pen.seat, call)
    return done()


@require_POST
def cancel(request: HttpRequest, campaign: str, call: str) -> HttpResponse:
    perform(request, campaign, lambda pen: calls.cancel_call(pen, call=call), Role.GM)
    return done()
