from collections.abc import Collection
from functools import partial

from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import seat_in
from campaigns.http import perform
from campaigns.live.replies import reply_with_parts
from campaigns.log.format import TABLE
from campaigns.log.pen import Pen
from campaigns.models import Role
from common.errors import Conflict, Missing, Refused, TooMany
from common.text import LINE, fold
from rolls.audiences import EVERYONE
from rolls.previews import preview
from rolls.views.rolling import attempt_in, result_of
from story import drafts
from story.box import consulting, services
from story.kinds import is_post
from story.people import names_for
from world.tables.ranges import label

_MOST_OFFERED = 8


def _written(sent: QueryDict) -> services.Written:
    """Read the box's text, speaker and audience from the form."""
    return services.Written(sent.get("text", ""), sent.get("character", ""), sent.get("to", EVERYONE))


def _check_as_shown(written: services.Written, shown: Collection[str], meant: services.Meant) -> None:
    """Refuse what would not go as the preview had `shown` it: as a "roll", as a "secret", or both."""
    # As when a hidden speaker has been shown meanwhile.
    if "secret" in shown and meant.audience == TABLE:
        raise Conflict("Everyone would now see this. Send it again if you mean them to.", field="text")
    if isinstance(meant, services.Roll):
        if not (meant.sure or "roll" in shown):
            message = "This reads as a roll. Send it again to roll it, or start with /say."
            raise Conflict(message, field="text")
    elif "roll" in shown and not written.text.startswith("/"):
        raise Conflict("This now reads as a post, not a roll. Send it again to post it.", field="text")


@require_POST
def send(request: HttpRequest, campaign: str) -> HttpResponse:
    """Make a post or a roll from what was typed in the box."""
    sent = request.POST
    written = _written(request.POST)
    check = partial(_check_as_shown, written, sent.getlist("shown"))

    def act(pen: Pen) -> None:
        services.send(pen, written=written, attempt=attempt_in(sent), check=check)

    drafts.read_ahead(request.user, campaign, services.as_posted(written))
    try:
        pen = perform(request, campaign, act)
    except TooMany as refusal:
        # The outbox would hold on to a 429 and send it later. The text belongs back in the box.
        raise Refused(refusal.message, field="text") from None
    # A post, a table's line and the oracle's answer are read in the story, and raise no card.
    if is_post(pen.entries[0].facts) or pen.entries[-1].words.get("result"):
        return reply_with_parts(request, pen)
    return result_of(request, pen)


@require_POST
def read(request: HttpRequest, campaign: str) -> HttpResponse:
    """Draw the preview of what has been typed so far.

    It changes nothing, but a post is too long for a GET.
    """
    seat = seat_in(request.user, campaign, Role.PLAYER)
    try:
        taken = services.interpret(seat, _written(request.POST))
    except Missing:
        raise
    except Refused as refusal:
        return render(request, "story/_reading.html", {"problem": refusal.message})
    return render(request, "story/_reading.html", {"taken": taken, "preview": preview, "label": label})


@require_safe
def people(request: HttpRequest, campaign: str) -> HttpResponse:
    """Suggest names for an `@` mention: the others at the table, and their characters."""
    seat = seat_in(request.user, campaign, Role.PLAYER)
    typed = fold(request.GET.get("q", ""))
    named = {
        name: other.get_role_display() if name == other.name else other.name
        for name, other in names_for(seat)
        if other != seat
    }
    found = sorted(name for name in named if f" {typed}" in f" {fold(name)}")[:_MOST_OFFERED]
    return JsonResponse({"found": [{"title": name, "label": named[name]} for name in found]})


@require_safe
def commands(request: HttpRequest, campaign: str) -> HttpResponse:
    """Suggest how a line that starts with a slash may go on: a command, a table or a likelihood."""
    seat = seat_in(request.user, campaign, Role.PLAYER)
    found = consulting.completions(seat, "/" + request.GET.get("q", "")[:LINE])
    offered = [{"title": line, "label": about} for line, about in found.items()]
    return JsonResponse({"found": offered[:_MOST_OFFERED]})
