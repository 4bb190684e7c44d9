"""From nothing to a character in one form: through an invite, or on one's own."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaigns.access import Person, invite_with
from campaigns.log.pen import writing
from campaigns.models import Role, Seat
from campaigns.services.campaigns import create_campaign
from campaigns.services.invites import accept_invite
from characters.services.characters import create_character
from common import db, text
from common.http import go_to, posted, refusals_on
from twofold.accounts.forms import SignUpForm


def _form(request: HttpRequest, *, character: bool, required: bool) -> forms.Form:
    data = posted(request)
    form = forms.Form(data) if request.user.is_authenticated else SignUpForm(data)
    if character:
        hint = "" if required else "Leave it empty to look around first."
        form.fields["character"] = forms.CharField(
            label="Character’s name", max_length=text.NAME, required=required, help_text=hint
        )
    return form


def _sit_down(
    request: HttpRequest, form: forms.Form, seat_for: Callable[[Person], Seat]
) -> HttpResponse | None:
    if not form.is_valid():
        return None
    with refusals_on(form):
        with db.atomic():
            user: Any = form.save() if isinstance(form, SignUpForm) else request.user
            campaign, made = seat_for(user).campaign.key, None
            if name := form.cleaned_data.get("character"):
                with writing(user, campaign) as pen, text.about("character"):
                    made = create_character(pen, name=name)
        if isinstance(form, SignUpForm):
            login(request, user)
        if made and not made.rows.exists():
            return go_to(request, "editor", campaign, made.key)
        return go_to(request, "table", campaign)
    return None


@login_not_required
def page(request: HttpRequest, code: str) -> HttpResponse:
    invite = invite_with(code)
    if request.user.is_authenticated and invite.campaign.seats.filter(user_id=request.user.pk).exists():
        return go_to(request, "table", invite.campaign.key)
    needs_one = invite.role == Role.PLAYER and not invite.seat_id and not invite.campaign.archived
    form = _form(request, character=needs_one, required=False)
    seated = _sit_down(request, form, lambda user: accept_invite(user=user, code=code))
    return seated or render(request, "site/join.html", {"invite": invite, "form": form})


@login_not_required
def start(request: HttpRequest) -> HttpResponse:
    """A sheet and dice, in a personal campaign that nobody is asked about."""
    if not (request.user.is_authenticated or settings.OPEN_SIGNUP):
        return redirect_to_login(request.get_full_path())
    form = _form(request, character=True, required=True)

    def own_table(user: Person) -> Seat:
        with text.about("character"):
            return create_campaign(user=user, name=f"{form.cleaned_data['character'][:70]}’s table")

    return _sit_down(request, form, own_table) or render(request, "site/start.html", {"form": form})
