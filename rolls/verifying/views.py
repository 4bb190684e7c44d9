"""The Verify page, and the run that it follows."""

import time
from collections.abc import Iterator

import orjson
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe

from campaigns.access import seat_in
from campaigns.log.format import fingerprint
from campaigns.log.verify.fingerprints import Fingerprint, read_fingerprint
from campaigns.log.verify.report import Unsound
from campaigns.log.verify_stored import StoredLog
from campaigns.models import Seat
from common.downloads import streamed
from common.marks import long_running
from rolls.verifying.download import JSON_LINES

_SECONDS_BETWEEN_NEWS = 0.2


@require_safe
def page(request: HttpRequest, campaign: str) -> HttpResponse:
    seat = seat_in(request.user, campaign)
    context = {
        "seat": seat,
        "fingerprint": fingerprint(seat.campaign.seq, seat.campaign.head),
        "pasted": request.GET.get("fingerprint", ""),
    }
    return render(request, "verifying/page.html", context)


@require_safe
@long_running
def run(request: HttpRequest, campaign: str) -> StreamingHttpResponse:
    """JSON Lines: `{"done", "of"}` as it goes, then `{"sound", "html", "fingerprint"}`."""
    seat, pasted = seat_in(request.user, campaign), request.GET.get("fingerprint", "").strip()
    return streamed(_news(seat, read_fingerprint(pasted) if pasted else None), JSON_LINES)


def _line(**news: object) -> bytes:
    return orjson.dumps(news, option=orjson.OPT_APPEND_NEWLINE)


def _news(seat: Seat, kept: Fingerprint | None) -> Iterator[bytes]:
    log, due, fault = StoredLog(seat, kept), 0.0, None
    try:
        for done in log.verify():
            if time.monotonic() < due:
                yield b""  # Other downloads get their turn, and a reader who has left is noticed.
            else:
                due = time.monotonic() + _SECONDS_BETWEEN_NEWS
                yield _line(done=done, of=max(done, seat.campaign.seq))
    except Unsound as unsound:
        fault = unsound
    finding = None if fault else log.verifier.finding
    sound = not fault and (finding is None or finding.held)
    context = {"sound": sound, "fault": fault, "finding": finding, "report": log.verifier.report}
    verified = None if fault else log.verifier.report.fingerprint
    yield _line(sound=sound, html=render_to_string("verifying/_result.html", context), fingerprint=verified)
