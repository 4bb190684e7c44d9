from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from campaigns.access import Person
from campaigns.forms import CampaignForm
from campaigns.http import once
from campaigns.log.pen import Pen
from campaigns.models import Role, new_code
from campaigns.services.campaigns import create_campaign
from campaigns.services.invites import create_invite
from common.http import go, posted, refusals_on
from common.limits import rates
from common.limits.decorators import limit_posts


@limit_posts(rates.CAMPAIGNS)
def new_campaign(request: HttpRequest) -> HttpResponse:
    form = CampaignForm(posted(request))

    def start() -> tuple[Person, str]:
        seat = create_campaign(user=request.user, **form.cleaned_data)
        # Sending a link is what a new GM does next.
        create_invite(Pen(seat), role=Role.PLAYER.value)
        return request.user, reverse("people", args=[seat.campaign.key])

    if form.is_valid():
        with refusals_on(form):
            return go(request, once(request, start).answer)
    return render(request, "campaigns/new.html", {"form": form, "nonce": new_code()})
