"""From nothing to a character in one form, with no invite."""

from django import forms
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from campaigns.access import Person
from campaigns.http import once
from campaigns.log.pen import writing
from campaigns.models import new_code
from characters.services.characters import create_character
from common import text
from common.http import posted, refusals_on
from common.limits import rates
from common.limits.decorators import limit_posts, limit_sign_ups
from twofold.accounts.forms import SignUpForm
from twofold.accounts.signup import may_sign_up
from twofold.accounts.views.signing import follow_receipt
from twofold.views.create import GameForm


@login_not_required
@limit_sign_ups
@limit_posts(rates.CAMPAIGNS)
def page(request: HttpRequest) -> HttpResponse:
    """Make a personal campaign with one character, for someone who wants only a sheet and dice."""
    if not (request.user.is_authenticated or may_sign_up(request)):
        return redirect_to_login(request.get_full_path())
    form = (forms.Form if request.user.is_authenticated else SignUpForm)(posted(request))
    form.fields["character"] = forms.CharField(label="Character’s name", max_length=text.NAME)
    game = GameForm(posted(request))

    def start() -> tuple[Person, str]:
        """Make any account, the campaign and the character, and return the user and where to go next."""
        user: Person = form.save() if isinstance(form, SignUpForm) else request.user
        name = form.cleaned_data["character"]
        with text.refusals_at("character"):
            campaign = game.start(user, name=f"{name[:70]}’s table").campaign.key
            with writing(user, campaign) as pen:
                made = create_character(pen, name=name)
        return user, reverse("builder", args=[campaign, made.key])

    if game.is_valid() and form.is_valid():
        with refusals_on(form):
            return follow_receipt(request, once(request, start))
    return render(request, "site/start.html", {"form": form, "game": game, "nonce": new_code()})
