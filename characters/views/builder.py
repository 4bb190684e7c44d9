"""A first character in three steps: a name and face, what they are good at, and a practice roll."""

from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import seat_in
from campaigns.http import perform
from campaigns.live.replies import reply_with_parts
from campaigns.log.pen import Pen
from campaigns.models import Receipt, Role, Seat
from characters.access import own_character, rows_of
from characters.budget import budgets_of
from characters.models import RATINGS
from characters.services import advances, starting
from characters.services.characters import create_character
from characters.sheets import line_of
from characters.steps import ORDINARY, ladder
from characters.views.editor import lines_sent
from characters.views.portraits import PICTURES, uploaded
from common import text
from common.http import edit_in, go, go_to
from common.limits import rates
from common.limits.decorators import limit_posts
from common.pictures import MAX_BYTES, Picture
from common.view_options import accepts_upload
from rules.scores import Score
from rules.twodx import UNTRAINED


def _make(request: HttpRequest, campaign: str, portrait: Picture | None = None) -> str:
    """Create a character with the posted name and concept, and return its key."""

    def create(pen: Pen) -> None:
        name = request.POST.get("name", "")
        concept = request.POST.get("concept", "")
        pen.answer = create_character(pen, name=name, concept=concept, portrait=portrait).key

    return perform(request, campaign, create).answer


def new(request: HttpRequest, campaign: str) -> HttpResponse:
    """Shows the first step, or makes the character that it sends.

    Once it is sent, the page's address holds its nonce, so that Back leads to the same character.
    """
    if request.method == "POST":
        made = _make(request, campaign)
        if "skip" in request.POST:
            return go_to(request, "editor", campaign, made)
        return go(request, reverse("builder", args=[campaign, made]) + "?step=2")
    seat = seat_in(request.user, campaign, Role.PLAYER)
    sent = Receipt.objects.filter(user=seat.user_id, campaign_key=campaign, nonce=request.GET.get("sent", ""))
    if character := seat.characters.filter(key__in=sent.values("answer")).first():
        return go_to(request, "builder", campaign, character.key)
    return render(request, "characters/new.html", {"seat": seat})


@accepts_upload("A portrait", MAX_BYTES, PICTURES)
@limit_posts(rates.UPLOADS)
@require_POST
def new_with_face(request: HttpRequest, campaign: str) -> HttpResponse:
    """Create a character with an uploaded portrait, and open the builder."""
    seat_in(request.user, campaign, Role.PLAYER)
    return go_to(request, "builder", campaign, _make(request, campaign, uploaded(request)))


def builder_context(seat: Seat, character: str, query: QueryDict) -> dict[str, Any]:
    shown = own_character(seat, character)
    ratings = [row for row in rows_of(shown) if row.kind in RATINGS]
    trials = [(row.name, row.rating) for row in sorted(ratings, key=lambda row: row.kind)]
    if seat.campaign.has_abilities:
        trials.append(("Anything else", UNTRAINED))
    trials = trials or [("An ordinary score", Score(ORDINARY))]
    return {
        "seat": seat,
        "character": shown,
        "step": text.whole_number(query.get("step", "1"), field="step", low=1, high=3),
        "crop": shown.crop(),
        "is_built": advances.pays(seat) and advances.has_rolled(shown),
        "rows": ratings,
        "budgets": budgets_of(seat.campaign),
        "lines": {row.key: line_of(row) for row in ratings},
        "trials": trials,
        "ladder": ladder(rating for _, rating in trials),
        "ordinary": ORDINARY,
    }


@require_safe
def page(request: HttpRequest, campaign: str, character: str) -> HttpResponse:
    """Show the character builder."""
    context = builder_context(seat_in(request.user, campaign), character, request.GET)
    return render(request, "characters/builder.html", context)


@require_POST
def choose(request: HttpRequest, campaign: str, character: str, row: str) -> HttpResponse:
    """Save the builder's choice for one row."""
    sent = edit_in(request)
    pen = perform(
        request, campaign, lambda pen: starting.choose(pen, character=character, key=row, edit=sent)
    )
    return reply_with_parts(request, pen)


@require_POST
def choose_more(request: HttpRequest, campaign: str, character: str) -> HttpResponse:
    """Add the rows posted from the builder."""

    def add(pen: Pen) -> None:
        own_character(pen.seat, character)
        starting.choose_more(pen, character=character, lines=lines_sent(request))

    pen = perform(request, campaign, add)
    return reply_with_parts(request, pen)
