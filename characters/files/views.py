"""The import page, the downloads and the printed sheet."""

import json
import secrets

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods, require_safe

from campaigns.access import seat_in
from campaigns.log.pen import Retry, write
from campaigns.models import Role, Seat
from characters.access import character_for
from characters.files import layout
from characters.files.document import as_document
from characters.files.party import as_csv, party_of
from characters.files.preview import MAX_BYTES, MAX_SHEETS, Preview
from characters.files.reading import understand
from characters.services.characters import add_characters
from characters.sheets import sheet_of
from common.downloads import attachment, streamed
from common.http import go_to
from rules.twodx import UNTRAINED

DRAWN = 24  # Sheets in a preview; the rest are listed by name.


def _preview(request: HttpRequest, seat: Seat) -> Preview:
    """The page sends the file again with each answer, so the server keeps nothing between requests."""
    if upload := request.FILES.get("file"):
        data, filename = upload.read(MAX_BYTES + 1), upload.name or ""
    else:
        data, filename = request.POST.get("text", "").encode("utf-8-sig"), ""
    answers = {key: request.POST.get(key, "") for key in request.POST}
    return understand(data, filename, answers, has_attributes=seat.campaign.has_attributes)


def _save(request: HttpRequest, campaign: str, preview: Preview) -> HttpResponse:
    npc = request.POST.get("as") == "npc"
    # The preview's own nonce, so that no second tap on its button imports again, however late.
    retry = Retry(request.POST.get("once", ""), f"import {npc} {preview.digest}")
    pen = write(
        request.user, campaign, lambda pen: add_characters(pen, sheets=preview.sheets, npc=npc), retry=retry
    )
    if len(preview.sheets) == 1:
        return go_to(request, "sheet", campaign, pen.entries[0].character)
    return go_to(request, "party", campaign)


@require_http_methods(["GET", "HEAD", "POST"])
def import_characters(request: HttpRequest, campaign: str) -> HttpResponse:
    seat = seat_in(request.user, campaign, Role.PLAYER)
    if request.method != "POST":
        context = {"seat": seat, "max_bytes": MAX_BYTES, "max_sheets": MAX_SHEETS}
        return render(request, "characters/files/import.html", context)
    preview = _preview(request, seat)
    confirmed = "confirm" in request.POST and not preview.problems
    if confirmed and request.POST.get("previewed") == preview.digest:
        return _save(request, campaign, preview)
    context = {
        "seat": seat,
        "preview": preview,
        "changed": confirmed,
        "drawn": [(sheet, layout.by_kind(sheet)) for sheet in preview.sheets[:DRAWN]],
        "once": secrets.token_hex(16),
        "owner": request.POST.get("as", "own"),
    }
    return render(request, "characters/files/_preview.html", context)


@require_safe
def export_character(request: HttpRequest, campaign: str, character: str) -> HttpResponse:
    sheet = sheet_of(character_for(seat_in(request.user, campaign), character))
    body = json.dumps(as_document(sheet), ensure_ascii=False, indent=2) + "\n"
    return HttpResponse(body, content_type="application/json", headers=attachment(sheet.name, ".json"))


@require_safe
def export_party(request: HttpRequest, campaign: str) -> StreamingHttpResponse:
    seat = seat_in(request.user, campaign)
    return streamed(
        as_csv(party_of(seat)), "text/csv; charset=utf-8", attachment(seat.campaign.name, " party.csv")
    )


@require_safe
def print_character(request: HttpRequest, campaign: str, character: str) -> HttpResponse:
    seat = seat_in(request.user, campaign)
    shown = character_for(seat, character)
    context = {
        "campaign": seat.campaign,
        "character": shown,
        "rows": layout.by_kind(sheet_of(shown)),
        "chances": layout.chances,
        "untrained": UNTRAINED,
    }
    return render(request, "characters/files/print.html", context)
