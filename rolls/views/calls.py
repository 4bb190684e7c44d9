from contextlib import suppress

from django.http import HttpRequest, HttpResponse, QueryDict
from django.views.decorators.http import require_POST

from campaigns.http import perform
from campaigns.live.replies import reply_with_parts
from campaigns.log.pen import Pen, writing
from campaigns.models import Role, Seat
from common.errors import Conflict, Refused
from rolls.services import asking, calls
from rolls.views.ask_form import AskForm
from rolls.views.rolling import attempt_in, roll_and_show

# A large cast rolls in several transactions, so that other tables' rolls get their turn.
ROLLS_AT_ONCE = 25


def _roll_the_rest(request: HttpRequest, seat: Seat, call: str) -> None:
    """Roll for everyone that a call still waits for, in several short transactions."""
    with suppress(Conflict):  # Someone else has ended the call meanwhile.
        while calls.is_waiting(seat, call):
            with writing(request.user, seat.campaign.key, Role.GM) as pen:
                calls.answer_all(pen, call=call, most=ROLLS_AT_ONCE)


def _plan(pen: Pen, sent: QueryDict) -> calls.Plan:
    """Plan the call or the contest that the Ask card, or a chip in the cast, has sent."""
    form = AskForm.read(pen.campaign, sent)
    characters = sent.getlist("character")
    attempt = attempt_in(sent)
    if not form.rival:
        kind = form.kind or asking.kind_called(pen, form.rating, characters)
        return calls.plan_call(
            pen, characters=characters, kind=kind, rating=form.rating, terms=form.terms, attempt=attempt
        )
    if len(characters) != 1:
        raise Refused("A contest is one against one. Choose one face.", field="character")
    sides = (calls.Side(characters[0], form.rating, form.terms.pips), form.rival)
    return calls.plan_contest(pen, sides=sides, on=form.terms.on, attempt=attempt)


@require_POST
def ask(request: HttpRequest, campaign: str) -> HttpResponse:
    """Ask the chosen characters for a roll or a contest. With `now`, roll it for them."""

    def act(pen: Pen) -> None:
        """Make the call. The pen's answer lists the asks that are left to roll in later transactions."""
        waiting = [each.pk for each in asking.ask(pen, _plan(pen, request.POST))]
        if "now" in request.POST:
            calls.answer_these(pen, asks=waiting[:ROLLS_AT_ONCE])
            pen.answer = " ".join(map(str, waiting[ROLLS_AT_ONCE:]))

    pen = perform(request, campaign, act, Role.GM)
    left = list(map(int, pen.answer.split()))
    for start in range(0, len(left), ROLLS_AT_ONCE):
        with writing(request.user, campaign, Role.GM) as later:
            calls.answer_these(later, asks=left[start : start + ROLLS_AT_ONCE])
    return reply_with_parts(request, pen)


@require_POST
def answer(request: HttpRequest, campaign: str, call: str, character: str) -> HttpResponse:
    """Roll one character's answer to a call, and show the result."""
    faces = request.POST.get("faces", "")
    return roll_and_show(
        request, campaign, lambda pen: calls.answer_call(pen, call=call, character=character, faces=faces)
    )


@require_POST
def answer_all(request: HttpRequest, campaign: str, call: str) -> HttpResponse:
    """Roll for everyone who has yet to answer a call."""
    pen = perform(
        request, campaign, lambda pen: calls.answer_all(pen, call=call, most=ROLLS_AT_ONCE), Role.GM
    )
    _roll_the_rest(request, pen.seat, call)
    return reply_with_parts(request, pen)


@require_POST
def cancel(request: HttpRequest, campaign: str, call: str) -> HttpResponse:
    """Cancel a call for rolls."""
    pen = perform(request, campaign, lambda pen: calls.cancel_call(pen, call=call), Role.GM)
    return reply_with_parts(request, pen)
