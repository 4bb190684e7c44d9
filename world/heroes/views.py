from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import seat_in
from campaigns.http import perform
from campaigns.models import Campaign
from campaigns.pictures.views import SERVING
from common import text
from common.http import go_to
from common.view_options import runs_in
from world.heroes.reading import portrait_of
from world.heroes.services import take_hero


def portrait_response(campaign: Campaign, hero: str) -> HttpResponse:
    """Reply with a hero's portrait, to someone who has a seat or an invite."""
    headers = {"Cache-Control": "private, max-age=60", "Content-Encoding": "identity"}
    return HttpResponse(portrait_of(campaign, hero), content_type="image/webp", headers=headers)


@runs_in(SERVING)
@require_safe
def portrait(request: HttpRequest, campaign: str, note: str) -> HttpResponse:
    return portrait_response(seat_in(request.user, campaign).campaign, note)


@require_POST
def take(request: HttpRequest, campaign: str) -> HttpResponse:
    """Give the sender the hero that they picked, and open its sheet."""
    key = text.clean(request.POST.get("hero", ""), field="hero", required=True, label="A hero")
    perform(request, campaign, lambda pen: take_hero(pen, key=key))
    return go_to(request, "table", campaign)
