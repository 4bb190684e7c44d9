"""The import page, the downloads and the printed sheet."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe

from campaigns.access import seat_in
from campaigns.log.pen import Retry
from campaigns.models import Role, Seat, new_code
from characters.access import sheet_for
from characters.files import importing, layout, written
from characters.files.document import file_of
from characters.files.party import as_csv, party_of
from characters.files.preview import MAX_BYTES, MAX_SHEETS, Doubt, Preview
from characters.sheets import sheet_of
from characters.steps import chances
from common.downloads import attachment, streamed
from common.errors import Conflict
from common.http import go
from common.jobs.previews import previewed
from common.jobs.running import Done, stage, start
from common.limits import rates
from common.limits.decorators import limit_posts
from common.view_options import accepts_upload, long_running
from rules.twodx import UNTRAINED

DRAWN = 24  # Sheets in a preview; the rest are listed by name.
LINES_SHOWN = 200  # Of text, at a time.


class _Unseen(Conflict):
    """What was sent to be imported is not what the preview showed."""


def _save(request: HttpRequest, seat: Seat, read: Callable[[], Preview]) -> HttpResponse:
    """Start the job that imports the previewed characters, and go to its next page."""
    npc = request.POST.get("as") == "npc"
    seen = request.POST.get("previewed")
    # The preview's own nonce, so that no second tap on its button imports again, however late.
    retry = Retry(request.POST.get("once", ""), f"import {npc} {seen}")

    def save() -> Done:
        """Read the input again and import it, unless it no longer matches a settled preview."""
        with stage(0, 25):
            preview = read()
        if preview.problems or preview.unanswered() or preview.digest != seen:
            raise _Unseen("Nothing was saved, because this differs from the last preview. Try again.")
        with stage(25, 100):
            made = importing.import_sheets(request.user, seat, preview.sheets, npc=npc, retry=retry)
        if len(made) == 1:
            return Done(url=reverse("sheet", args=[seat.campaign.key, made[0].key]))
        return Done(url=reverse("party", args=[seat.campaign.key]))

    job = start(request, "Importing characters", save, nonce=repr(retry), pool=importing.POOL)
    return go(request, job.next_url)


@accepts_upload("A character file", MAX_BYTES, importing.POOL)
@limit_posts(rates.UPLOADS)
@require_http_methods(["GET", "HEAD", "POST"])
def import_characters(request: HttpRequest, campaign: str) -> HttpResponse:
    seat = seat_in(request.user, campaign, Role.PLAYER)
    if request.method != "POST":
        context = {"seat": seat, "max_bytes": MAX_BYTES, "max_sheets": MAX_SHEETS}
        return render(request, "characters/files/import.html", context)
    # The page sends the file again with each answer, so the server keeps nothing between requests.
    upload = request.FILES.get("file")
    data = upload.read(MAX_BYTES + 1) if upload else request.POST.get("text", "").encode()
    source = hashlib.sha256(data).hexdigest()
    # Answers go by the numbers of lines and columns, so they hold only for the text that was asked about.
    answers = request.POST.dict() if request.POST.get("source", source) == source else {}
    read = partial(importing.preview_for, seat, data, getattr(upload, "name", ""), answers)
    if "confirm" in request.POST:
        with suppress(_Unseen):
            return _save(request, seat, read)

    def draw() -> str:
        """Read the input and render its preview."""
        preview = read()
        context = {
            "seat": seat,
            "preview": preview,
            "changed": "confirm" in request.POST,
            "source": source,
            "Doubt": Doubt,
            "lines": Paginator(preview.read_lines, LINES_SHOWN).get_page(request.POST.get("lines_page")),
            "line_choices": written.CHOICES,
            "drawn": [(sheet, layout.by_kind(sheet)) for sheet in preview.sheets[:DRAWN]],
            "once": new_code(),
            "owner": request.POST.get("as", "own"),
        }
        return render_to_string("characters/files/_preview.html", context, request)

    return previewed(request, "Reading the characters", draw)


@require_safe
def export_character(request: HttpRequest, campaign: str, character: str) -> HttpResponse:
    seat = seat_in(request.user, campaign)
    shown = sheet_for(seat, character)
    body = json.dumps(file_of(shown, seat), ensure_ascii=False, indent=2) + "\n"
    return HttpResponse(body, content_type="application/json", headers=attachment(shown.name, ".json"))


@long_running
@require_safe
def export_party(request: HttpRequest, campaign: str) -> StreamingHttpResponse:
    seat = seat_in(request.user, campaign)
    return streamed(
        as_csv(party_of(seat)), "text/csv; charset=utf-8", attachment(seat.campaign.name, " party.csv")
    )


@require_safe
def print_character(request: HttpRequest, campaign: str, character: str) -> HttpResponse:
    seat = seat_in(request.user, campaign)
    shown = sheet_for(seat, character)
    context = {
        "seat": seat,
        "campaign": seat.campaign,
        "character": shown,
        "rows": layout.by_kind(sheet_of(shown)),
        "chances": chances,
        "untrained": UNTRAINED,
    }
    return render(request, "characters/files/print.html", context)
