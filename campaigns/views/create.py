from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaigns.forms import CampaignForm
from campaigns.log.pen import Pen
from campaigns.models import Role
from campaigns.services.campaigns import create_campaign
from campaigns.services.invites import create_invite
from common import db
from common.http import go_to, posted, refusals_on


def new_campaign(request: HttpRequest) -> HttpResponse:
    form = CampaignForm(posted(request))
    if form.is_valid():
        with refusals_on(form), db.atomic():
            seat = create_campaign(user=request.user, **form.cleaned_data)
            # Sending a link is what a new GM does next.
            create_invite(Pen(seat), role=Role.PLAYER.value)
            return go_to(request, "people", seat.campaign.key)
    return render(request, "campaigns/new.html", {"form": form})
