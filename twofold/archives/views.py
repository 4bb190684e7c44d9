from django import forms
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe

from campaigns.access import seat_in
from campaigns.models import Role, new_code
from common.downloads import attachment, streamed
from common.errors import Refused
from common.http import go
from common.jobs.running import Done, start
from common.limits import rates
from common.limits.decorators import limit_posts
from common.view_options import accepts_upload, long_running
from twofold.archives import importing, layout
from twofold.archives.writing import archive


class ImportForm(forms.Form):
    archive = forms.FileField(
        label="The campaign’s zip file",
        help_text=f"Up to {layout.MAX_BYTES // 1_000_000} MB. A GM downloads it in the campaign’s Settings.",
        widget=forms.FileInput({"accept": ".zip,application/zip"}),
        error_messages={"required": "Choose the zip file that the other server gave you."},
    )
    seat = forms.ChoiceField(
        label="Who you are in it",
        choices=[("old", "The GM who downloaded it"), ("new", "A new GM")],
        help_text="Be a new GM if another downloaded the file, so that they can come back as themselves.",
        required=False,
    )


@require_safe
@long_running
def export_campaign(request: HttpRequest, campaign: str) -> StreamingHttpResponse:
    seat = seat_in(request.user, campaign, Role.GM)
    return streamed(
        archive(request.user, campaign), "application/zip", attachment(seat.campaign.name, ".zip")
    )


@require_http_methods(["GET", "HEAD", "POST"])
@accepts_upload("A campaign archive", layout.MAX_BYTES)
@limit_posts(rates.UPLOADS)
def import_campaign(request: HttpRequest) -> HttpResponse:
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()

    def bring_in() -> Done:
        """Import the uploaded archive, as a job that ends at the new campaign's people page."""
        file = form.cleaned_data["archive"].file
        old_seat = form.cleaned_data["seat"] != "new"
        try:
            seat = importing.import_campaign(user=request.user, file=file, old_seat=old_seat)
        except Refused as refusal:
            raise Refused(f"Nothing was imported. {refusal.message}") from None
        return Done(url=reverse("people", args=[seat.campaign.key]))

    if form.is_valid():
        try:
            job = start(request, "Importing a campaign", bring_in, nonce=request.POST.get("nonce", ""))
            return go(request, job.next_url)
        except Refused as refusal:
            form.add_error("archive", refusal.message)
    context = {"form": form, "most": layout.MAX_BYTES, "nonce": new_code()}
    return render(request, "site/archives/import.html", context, status=422 if form.errors else 200)
