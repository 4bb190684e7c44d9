"""Starting a campaign: its name, rules, starting list and colour, and then the invite."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from campaigns.access import Person
from campaigns.http import once
from campaigns.log.pen import Pen
from campaigns.models import Accent, Role, Rules, Seat, new_code
from campaigns.services.campaigns import create_campaign, time_zones
from campaigns.services.invites import create_invite
from characters.services.template import STARTERS, use_starter
from common import text
from common.http import go, posted, refusals_on
from common.limits import rates
from common.limits.decorators import limit_posts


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
    name = forms.CharField(
        max_length=text.NAME, widget=forms.TextInput({"autofocus": True, "placeholder": "The Salt Marches"})
    )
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


@limit_posts(rates.CAMPAIGNS)
def new_campaign(request: HttpRequest) -> HttpResponse:
    form = CampaignForm(posted(request))

    def start() -> tuple[Person, str]:
        """Create the campaign and a players' invite, and return the user and where to go next."""
        given = {name: form.cleaned_data[name] for name in ("name", "description", "time_zone", "accent")}
        seat = form.start(request.user, **{name: value for name, value in given.items() if value})
        # Sending a link is what a new GM does next.
        create_invite(Pen(seat), role=Role.PLAYER.value)
        return request.user, reverse("people", args=[seat.campaign.key])

    if form.is_valid():
        with refusals_on(form):
            return go(request, once(request, start).answer)
    return render(request, "site/new_campaign.html", {"form": form, "nonce": new_code()})
