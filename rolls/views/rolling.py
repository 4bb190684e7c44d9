from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, QueryDict
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST
from django_htmx.http import reswap, retarget

from campaigns.access import names, seat_in
from campaigns.http import perform
from campaigns.live.replies import reply_with_parts
from campaigns.log.format import GMS, TABLE
from campaigns.log.pen import Pen
from campaigns.models import Role
from common.errors import Refused
from common.macros import macros
from rolls.cards.markup import CardContext, item
from rolls.services import asking, marks, rolling
from rolls.services.rolling import Attempt
from rolls.terms import Terms


def _result_response(html: str, status: int = 200) -> HttpResponse:
    """Reply with HTML for the place where the page shows its reader's last roll."""
    return reswap(retarget(HttpResponse(html, status=status), "#result"), "innerHTML")


def attempt_in(sent: QueryDict) -> Attempt:
    """Read a roll's task, audience, real dice, clock and what has changed from a form.

    The audience has no default: a request that lost it must not become an open roll.
    """
    task, audience, faces, changed = (sent.get(name, "") for name in ("task", "audience", "faces", "changed"))
    return Attempt(task, audience, faces, changed, clock=sent.get("clock", ""))


def roll_and_show(request: HttpRequest, campaign: str, act: Callable[[Pen], object]) -> HttpResponse:
    """Make a roll once and reply with its card. A request with no nonce is refused."""
    if "nonce" not in request.POST:
        seat_in(request.user, campaign, Role.PLAYER)
        raise Refused("A roll needs a nonce, so that sending it twice makes one roll.")
    return result_of(request, perform(request, campaign, act))


def result_of(request: HttpRequest, pen: Pen) -> HttpResponse:
    """Reply to a roll with its card, and the parts that it changed."""
    if not any(pen.seat.sees(entry.audience) for entry in pen.entries):
        return _card(pen)  # A blind roll changed nothing on the roller's page.
    return reply_with_parts(request, pen, _card(pen))


def _card(pen: Pen) -> HttpResponse:
    """Respond with the card of the roll just made, sealed if the roller may not see it."""
    entry = pen.entries[0]
    seat = pen.seat
    if not seat.sees(entry.audience):
        return _result_response(macros("rolls/_entries.html").sealed(entry))
    known = {seat.key: seat.name} if entry.audience in (TABLE, GMS, seat.key) else names(seat.campaign_id)
    return _result_response(item(entry, CardContext.of([entry], known, seat)))


@require_POST
def row(request: HttpRequest, campaign: str) -> HttpResponse:
    """Roll a sheet's row or an item's dice, or first ask what has changed since a fumble."""
    sent = request.POST
    character, _, key = sent.get("row", "").partition(":")

    attempt = attempt_in(sent)
    if sent.get("again"):
        attempt = attempt._replace(task=sent.get("again", ""))

    def roll(pen: Pen) -> None:
        """Roll an item's dice if some were posted, or else the row's rating, as any call for it asks."""
        if "dice" in sent:
            rolling.roll_item(pen, character=character, row=key, dice=sent.get("dice", ""), attempt=attempt)
            return
        if asking.answer_if_called(pen, character=character, row=key, attempt=attempt.cleaned()):
            return
        terms = Terms.at(pen.campaign, sent)
        asks = "something_else" not in sent
        rolling.roll_row(pen, character=character, row=key, terms=terms, attempt=attempt, ask_which_task=asks)

    try:
        return roll_and_show(request, campaign, roll)
    except marks.NothingChanged as fumbled:
        context = {
            "campaign": campaign,
            "row": sent["row"],
            "tasks": fumbled.tasks,
            "task_is_named": bool(attempt.task.strip()),
            "changes": marks.CHANGES,
            "form": "asking" if "asking" in sent else "roller",
        }
        return _result_response(render_to_string("rolls/_what_changed.html", context), status=202)


@require_POST
def clear_mark(request: HttpRequest, campaign: str, character: str, seq: int) -> HttpResponse:
    pen = perform(request, campaign, lambda pen: marks.clear_mark(pen, character=character, seq=seq), Role.GM)
    return reply_with_parts(request, pen)
