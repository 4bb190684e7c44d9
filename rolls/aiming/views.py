from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import seat_in
from campaigns.http import perform
from campaigns.live.replies import reply_with_parts
from campaigns.log.pen import Pen
from campaigns.models import Role
from characters.models import RATINGS, TRACKER
from characters.sheets import MAX_TRACKER
from common import text
from rolls.aiming import applying, helping, rolling
from rolls.aiming.standing import impact_in
from rolls.terms import Terms
from rolls.views.rolling import attempt_in, roll_and_show


@require_POST
def aim(request: HttpRequest, campaign: str) -> HttpResponse:
    """Roll an item or a rating for the `rollers`. With nobody to aim at, it takes the page's own terms."""
    sent = request.POST
    toward = sent.get("toward", "")
    kind, _, name = sent.get("with", "").partition(":")

    def roll(pen: Pen) -> None:
        is_item = text.one_of(kind, ("item", *RATINGS), field="with") == "item"
        rolling.aim(
            pen,
            characters=sent.get("rollers", "").split(),
            attempt=attempt_in(sent),
            toward=toward,
            item=name if is_item else "",
            rating="" if is_item else name,
            kind=None if is_item else kind,
            terms=None if toward else Terms.at(pen.campaign, sent),
        )

    return roll_and_show(request, campaign, roll)


@require_safe
def change(request: HttpRequest, campaign: str, seq: int) -> HttpResponse:
    """Draw the pop-up in which a GM changes a result before applying it."""
    seat = seat_in(request.user, campaign, Role.GM)
    roll = applying.roll_to_apply(seat, seq)
    foe = applying.foe_of(roll)
    trackers = foe.rows.filter(kind=TRACKER) if foe else ()
    context = {"seat": seat, "roll": roll, "impact": impact_in(roll), "trackers": trackers}
    return render(request, "rolls/aiming/_change.html", context)


@require_POST
def apply(request: HttpRequest, campaign: str, seq: int) -> HttpResponse:
    """Apply a roll's result, as it is or as the pop-up changed it."""
    sent = request.POST

    def act(pen: Pen) -> None:
        by = None
        if "amount" in sent:
            amount = text.whole_number(sent.get("amount", ""), field="amount", low=0, high=MAX_TRACKER)
            by = amount if sent.get("way") == "adds" else -amount
        applying.apply_impact(
            pen, seq=seq, change=by, tracker=sent.get("tracker", ""), condition=sent.get("condition", "")
        )

    return reply_with_parts(request, perform(request, campaign, act, Role.GM))


@require_POST
def help_friend(request: HttpRequest, campaign: str) -> HttpResponse:
    """Help the character that is aimed at, so that they may try a fumbled task again."""
    friend = request.POST.get("toward", "")
    helper = request.POST.get("rollers", "")
    pen = perform(request, campaign, lambda pen: helping.help_friend(pen, friend=friend, character=helper))
    return reply_with_parts(request, pen)
