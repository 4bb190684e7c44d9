from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.http import require_http_methods, require_safe

from campaigns.access import seat_in
from campaigns.models import Role
from characters.files.importing import POOL
from common.downloads import attachment, streamed
from common.errors import Missing, Refused
from common.http import go
from common.jobs.previews import previewed
from common.jobs.running import Done, stage, start
from common.limits import rates
from common.limits.decorators import limit_posts
from common.view_options import accepts_upload, long_running
from world.vault.exporting import exported
from world.vault.importing import READ, import_vault
from world.vault.reading import MAX_BYTES, Vault


@accepts_upload("A vault", MAX_BYTES, POOL)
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

    def read() -> str:
        """Read the vault, import it if that was confirmed, and render the report."""
        try:
            with stage(0, READ if confirmed else 100):
                vault = Vault(seat, upload)
            if confirmed:
                import_vault(request.user, seat, vault)
        except Missing:
            raise
        except Refused as refusal:
            raise Refused(f"Nothing was imported. {refusal.message}", field="vault") from None
        return render_to_string(
            "world/vault/_preview.html", {"seat": seat, "vault": vault, "done": confirmed}
        )

    if not confirmed:
        return previewed(request, "Reading the zip", read)
    nonce = request.POST.get("nonce", "")
    job = start(request, "Importing notes", lambda: Done(html=read()), nonce=nonce, pool=POOL)
    return go(request, job.next_url)


@require_safe
@long_running
def export_world(request: HttpRequest, campaign: str) -> StreamingHttpResponse:
    seat = seat_in(request.user, campaign)
    return streamed(exported(seat), "application/zip", attachment(f"{seat.campaign.name} world", ".zip"))
