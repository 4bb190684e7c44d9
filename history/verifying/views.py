"""The page that checks the log, and the job that it starts."""

from functools import partial

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.http import urlencode
from django.views.decorators.http import require_http_methods

from campaigns.access import seat_in
from campaigns.log.format import fingerprint
from campaigns.log.verify.fingerprints import Fingerprint, read_fingerprint
from campaigns.log.verify.report import Unsound
from campaigns.log.verify_stored import StoredLog
from campaigns.models import Seat
from common.http import go, posted, refusals_on
from common.jobs.running import Done, progress, start
from common.view_options import long_running


class VerifyForm(forms.Form):
    fingerprint = forms.CharField(
        label="An old fingerprint, if you kept one",
        help_text="Paste it from a recap or your group’s chat, to learn whether history still contains it.",
        widget=forms.TextInput(
            {"spellcheck": "false", "autocapitalize": "off", "autocomplete": "off", "data-fleeting": True}
        ),
        max_length=2000,
        required=False,
    )


@require_http_methods(["GET", "HEAD", "POST"])
@long_running
def page(request: HttpRequest, campaign: str) -> HttpResponse:
    """Show the log's fingerprint, and on a POST start a job that verifies the log."""
    seat = seat_in(request.user, campaign)
    form = VerifyForm(posted(request), initial=request.GET.dict())
    if form.is_valid():
        with refusals_on(form):
            kept = read_fingerprint(pasted) if (pasted := form.cleaned_data["fingerprint"]) else None
            job = start(request, "Checking the history", partial(_verify, seat, kept))
            return go(request, f"{job.page}?{urlencode({'fingerprint': kept})}" if kept else job.page)
    context = {"seat": seat, "fingerprint": fingerprint(seat.campaign.seq, seat.campaign.head), "form": form}
    return render(request, "history/verifying/page.html", context, status=422 if form.errors else 200)


def _verify(seat: Seat, kept: Fingerprint | None) -> Done:
    """Verify the log, against any kept fingerprint, and return the findings as HTML."""
    log = StoredLog(seat, kept)
    fault = None
    try:
        for done in log.verify():
            progress(done, seat.campaign.seq)
    except Unsound as unsound:
        fault = unsound
    finding = None if fault else log.verifier.finding
    sound = not fault and (finding is None or finding.held)
    context = {"sound": sound, "fault": fault, "finding": finding, "report": log.verifier.report}
    return Done(html=render_to_string("history/verifying/_result.html", context))
