from collections.abc import Iterable

from django.http import HttpRequest, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_safe

from campaigns.access import seat_in
from campaigns.log.export import as_lines, chain
from campaigns.models import Campaign, Seat

JSON_LINES = "application/x-ndjson"


def streamed(chunks: Iterable[bytes], content_type: str) -> StreamingHttpResponse:
    """Sent as it comes. Gzip would hold chunks back, and spend longer on hashes than reading them takes."""
    headers = {"Content-Encoding": "identity", "X-Accel-Buffering": "no"}
    return StreamingHttpResponse(chunks, content_type=content_type, headers=headers)


def download(
    chunks: Iterable[bytes], content_type: str, campaign: Campaign, ending: str
) -> StreamingHttpResponse:
    response = streamed(chunks, content_type)
    name = slugify(campaign.name, allow_unicode=True) or "campaign"
    response["Content-Disposition"] = content_disposition_header(True, name + ending) or ""
    return response


def jsonl_response(seat: Seat) -> StreamingHttpResponse:
    """The whole chain, with what this seat may not see sealed."""
    return download(map(as_lines, chain(seat)), JSON_LINES, seat.campaign, "-log.jsonl")


@require_safe
def log_jsonl(request: HttpRequest, campaign: str) -> StreamingHttpResponse:
    return jsonl_response(seat_in(request.user, campaign))
