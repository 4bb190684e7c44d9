"""The page on which a guest chooses a password."""

from typing import cast

from django.contrib.auth import update_session_auth_hash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from common.http import go, posted, refusals_on
from common.limits import rates
from common.limits.decorators import limit_posts
from notify.push.views import this_device
from twofold.accounts import guests
from twofold.accounts.forms import KeepAccountForm
from twofold.accounts.models import User
from twofold.accounts.views.signing import next_path


@limit_posts(rates.PASSWORD_CHECKS)
def choose_password(request: HttpRequest) -> HttpResponse:
    """Make a full account of a guest, and go on to whatever they needed it for."""
    user = cast(User, request.user)
    was_stopped = "next" in request.GET
    onward = next_path(request) if was_stopped else f"{reverse('account')}?saved=account"
    if not user.is_guest:
        return go(request, onward)
    form = KeepAccountForm(posted(request), initial={"username": user.name})
    if form.is_valid():
        with refusals_on(form):
            chosen = form.cleaned_data
            guests.choose_password(
                guest=user, name=chosen["username"], hashed=chosen["password"], device=this_device(request)
            )
            update_session_auth_hash(request, user)
            return go(request, onward)
    return render(request, "site/accounts/choose_password.html", {"form": form, "was_stopped": was_stopped})
