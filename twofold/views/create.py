"""Starting a campaign, from an adventure or from nothing, and then its invite."""

from django import forms
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import Person
from campaigns.http import once
from campaigns.log.pen import Pen, writing
from campaigns.models import Accent, Role, Rules, Seat, new_code
from campaigns.services.campaigns import create_campaign, time_zones
from campaigns.services.invites import create_invite
from characters.services.template import STARTERS, use_starter
from common import text
from common.errors import Missing, Refused
from common.http import go, posted, refusals_on
from common.jobs.running import Done
from common.jobs.running import start as start_job
from common.limits import rates
from common.limits.decorators import limit_posts
from common.view_options import accepts_upload
from twofold.adventures.shelf import adventure_named, shelf
from twofold.adventures.starting import start_adventure
from world.vault.reading import MAX_BYTES


class GameForm(forms.Form):
    """What a sheet needs to know of its campaign."""

    rules = forms.ChoiceField(choices=Rules.choices, initial=Rules.TWO_DX.value, required=False)
    starter = forms.ChoiceField(
        choices=[(name, name) for name in STARTERS], initial="Fantasy", required=False
    )

    def start(self, user: Person, **settings: str) -> Seat:
        """Create a campaign with the chosen rules and starting list, and return its GM's seat."""
        rules = self.cleaned_data["rules"] or Rules.TWO_DX.value
        seat = create_campaign(user=user, rules=rules, **settings)
        if starter := self.cleaned_data["starter"]:
            use_starter(Pen(seat), name=starter)
        return seat


class CampaignForm(GameForm):
    name = forms.CharField(max_length=text.NAME, widget=forms.TextInput({"placeholder": "The Salt Marches"}))
    accent = forms.ChoiceField(choices=Accent.choices, initial=Accent.SEA.value, required=False)
    description = forms.CharField(
        required=False, help_text="Shown with the invite.", widget=forms.Textarea({"rows": 3})
    )
    time_zone = forms.ChoiceField(
        choices=lambda: [(zone, zone) for zone in time_zones()],
        initial="UTC",
        help_text="Where the campaign’s days begin and end.",
        widget=forms.Select({"data-own-zone": True}),
    )


def _invite(pen: Pen) -> str:
    """Make the players' invite, since sending it is what a new GM does next, and return its page."""
    create_invite(pen, role=Role.PLAYER.value)
    return reverse("people", args=[pen.campaign.key])


def _page(request: HttpRequest, form: CampaignForm, problem: str = "") -> HttpResponse:
    """Draw the ways to start a campaign, with any `problem` that an adventure had."""
    shown = {"form": form, "nonce": new_code(), "adventures": shelf().values()}
    return render(
        request, "site/new_campaign.html", shown | {"problem": problem}, status=422 if problem else 200
    )


@limit_posts(rates.CAMPAIGNS)
def new_campaign(request: HttpRequest) -> HttpResponse:
    form = CampaignForm(posted(request))

    def start() -> tuple[Person, str]:
        """Create the campaign and a players' invite, and return the user and where to go next."""
        given = {name: form.cleaned_data[name] for name in ("name", "description", "time_zone", "accent")}
        seat = form.start(request.user, **{name: value for name, value in given.items() if value})
        return request.user, _invite(Pen(seat))

    if form.is_valid():
        with refusals_on(form):
            return go(request, once(request, start).answer)
    return _page(request, form)


@require_POST
@accepts_upload("An adventure", MAX_BYTES)
@limit_posts(rates.CAMPAIGNS)
def from_adventure(request: HttpRequest) -> HttpResponse:
    """Start a campaign from an adventure that comes with Twofold, or from one that another GM shared."""
    upload = request.FILES.get("zip")
    chosen = request.POST.get("adventure", "")
    zone = request.POST.get("time_zone", "")

    def work() -> Done:
        if not (chosen or upload):
            raise Refused("Choose the adventure’s zip file.")
        file, name = (
            (upload, upload.name) if upload and not chosen else (adventure_named(chosen).zipped(), "")
        )
        time_zone = zone if zone in time_zones() else ""
        seat = start_adventure(request.user, file, file_name=name or "", time_zone=time_zone)
        with writing(request.user, seat.campaign.key, Role.GM) as pen:
            return Done(url=_invite(pen))

    try:
        # With the choice, so that another adventure, chosen after Back, is no resend.
        nonce = f"{request.POST.get('nonce', new_code())} {chosen or upload}"
        job = start_job(request, "Setting the table", work, nonce=nonce, page=reverse("new_campaign"))
    except Refused as refusal:
        return _page(request, CampaignForm(), problem=refusal.message)
    return go(request, job.next_url)


@require_safe
def cover(request: HttpRequest, adventure: str) -> HttpResponseBase:
    """Reply with the cover of an adventure that comes with Twofold."""
    if not (path := adventure_named(adventure).cover):
        raise Missing("There is no such picture.")
    return FileResponse(path.open("rb"), headers={"Cache-Control": "private, max-age=3600"})
