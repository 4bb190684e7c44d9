from typing import Any

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.http import require_http_methods, require_safe

from campaigns.access import seat_in
from campaigns.models import Role, Seat
from characters.files.importing import POOL
from common.downloads import attachment, streamed
from common.errors import Refused
from common.http import go
from common.jobs.previews import previewed
from common.jobs.running import Done, stage, start
from common.limits import rates
from common.limits.decorators import limit_posts
from common.text import refusals_at
from common.view_options import accepts_upload, long_running
from world.vault.exporting import Export, exported
from world.vault.importing import import_vault
from world.vault.loose_ends import loose_ends
from world.vault.paths import is_note
from world.vault.planning import Fate, Step, Vault
from world.vault.reading import MAX_BYTES, Zipped
from world.vault.sharing import Shared

ZIP = "application/zip"
_STOPPED = "The server stopped before this was finished. Import the notes again."


def _report(vault: Vault, steps: list[Step], **more: Any) -> str:
    """Render what an import would do, or has done."""
    notes = sum(is_note(step.file.path) for step in steps)
    shown = {
        "seat": vault.seat,
        "vault": vault,
        "steps": steps,
        "notes": notes,
        "pictures": len(steps) - notes,
    }
    return render_to_string("world/vault/_preview.html", shown | {"loose_ends": [], "removed": 0} | more)


@accepts_upload("A zip of notes", MAX_BYTES, POOL)
@limit_posts(rates.UPLOADS)
@require_http_methods(["GET", "HEAD", "POST"])
def import_world(request: HttpRequest, campaign: str) -> HttpResponse:
    """Shows the import page, previews an uploaded vault, or imports it.

    The page sends the zip again to confirm, so the server keeps nothing between the two.
    """
    seat = seat_in(request.user, campaign, Role.GM)
    if request.method != "POST":
        return render(request, "world/vault/import.html", {"seat": seat, "most": MAX_BYTES})
    if not (upload := request.FILES.get("vault")):
        raise Refused("Choose a zip file.", field="vault")
    confirmed = "confirm" in request.POST

    choices = {
        name.removeprefix("choice-"): str(choice)
        for name, choice in request.POST.items()
        if name.startswith("choice-")
    }

    def read() -> str:
        """Read the vault, import it if that was confirmed, and render the report."""
        try:
            vault = Vault(seat, Zipped(upload, upload.name or ""))
        except Refused as refusal:
            raise Refused(f"Nothing was imported. {refusal.message}", field="vault") from None
        if confirmed:
            with refusals_at("vault"):
                steps = import_vault(request.user, vault, choices)
            return _report(vault, steps, done=True, removed=sum(each.key in choices for each in vault.gone))
        with stage(20, 100):
            steps = vault.steps(Fate.NEW, Fate.CHANGED, Fate.MOVED, Fate.CLASH)
            return _report(vault, steps, done=False, loose_ends=loose_ends(vault))

    if not confirmed:
        return previewed(request, "Reading the zip", read)
    nonce = request.POST.get("nonce", "")
    job = start(
        request, "Importing notes", lambda: Done(html=read()), nonce=nonce, pool=POOL, if_stopped=_STOPPED
    )
    return go(request, job.next_url)


@require_safe
@long_running
def export_world(request: HttpRequest, campaign: str) -> StreamingHttpResponse:
    return zip_response(seat_in(request.user, campaign))


def zip_response(seat: Seat) -> StreamingHttpResponse:
    """Reply with the notes and pictures that this seat may see."""
    return streamed(exported(Export(seat)), ZIP, attachment(f"{seat.campaign.name} world", ".zip"))


@require_safe
@long_running
def share_adventure(request: HttpRequest, campaign: str) -> StreamingHttpResponse:
    return adventure_response(seat_in(request.user, campaign, Role.GM), request.GET.get("folder", ""))


def adventure_response(seat: Seat, folder: str) -> StreamingHttpResponse:
    """Reply with the GMs' notes in a folder, or with all of them, as an adventure."""
    shared = Shared(seat, folder)
    return streamed(exported(shared), ZIP, attachment(f"{shared.name} adventure", ".zip"))
