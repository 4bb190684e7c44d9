from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from campaigns.http import perform
from campaigns.live.replies import reply_with_parts
from campaigns.models import Role
from common.text import one_of
from story.stars.services import set_star


@require_POST
def star(request: HttpRequest, campaign: str, seq: int) -> HttpResponse:
    """Star a post or a roll, or take the star back."""
    starred = one_of(request.POST.get("value", ""), ("on", "off"), field="value") == "on"
    pen = perform(request, campaign, lambda pen: set_star(pen, seq=seq, starred=starred), Role.SPECTATOR)
    return reply_with_parts(request, pen)
