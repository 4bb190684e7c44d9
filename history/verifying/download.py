from django.http import HttpRequest, StreamingHttpResponse
from django.views.decorators.http import require_safe

from campaigns.access import seat_in
from campaigns.log.export import as_lines, chain
from campaigns.models import Seat
from common.downloads import attachment, streamed
from common.view_options import long_running

JSON_LINES = "application/x-ndjson"


def jsonl_response(seat: Seat) -> StreamingHttpResponse:
    """The whole chain, with what this seat may not see sealed."""
    return streamed(map(as_lines, chain(seat)), JSON_LINES, attachment(seat.campaign.name, " log.jsonl"))


@require_safe
@long_running
def log_jsonl(request: HttpRequest, campaign: str) -> StreamingHttpResponse:
    """Download the log as JSON Lines, as this seat may see it."""
    return jsonl_response(seat_in(request.user, campaign))
