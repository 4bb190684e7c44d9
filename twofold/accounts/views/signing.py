"""Signing in, up and out."""

from django.contrib.auth import authenticate, login, logout
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from campaigns.models import Receipt
from campaigns.services.seats import wake_campaigns_of
from common.errors import Forbidden
from common.http import go, go_to, posted, refusals_on
from common.limits.decorators import limit_sign_ups
from notify.push.views import forget_this_device
from twofold.accounts.forms import SignInForm, SignUpForm
from twofold.accounts.guests import lock_out, stand_in
from twofold.accounts.limits import limit_sign_ins
from twofold.accounts.models import User
from twofold.accounts.signup import may_sign_up


def next_path(request: HttpRequest) -> str:
    """Where to go once signed in: a page of this site, never another's."""
    path = request.POST.get("next") or request.GET.get("next", "")
    ours = path.startswith("/") and path.isprintable() and url_has_allowed_host_and_scheme(path, None)
    # Django refuses to redirect to a very long address, and escaping can lengthen one.
    return path if ours and len(path.encode()) <= 600 else reverse("home")


def enter(request: HttpRequest, user: User, to: str = "") -> HttpResponse:
    """Sign a person in, in place of anyone who was, and redirect `to` an address or to the next page."""
    before = request.user
    if before != user:
        forget_this_device(request)
    login(request, user)
    if isinstance(before, User):
        wake_campaigns_of([before])
    return go(request, to or next_path(request))


def follow_receipt(request: HttpRequest, receipt: Receipt) -> HttpResponse:
    """Sign a newcomer in, and redirect to where their form led.

    A resend signs in too, because the browser may have dropped the first reply and its cookie.
    """
    user = receipt.user
    if not request.user.is_authenticated and (
        user.password == stand_in(request.POST.get("nonce", ""))
        if user.is_guest
        else user.check_password(request.POST.get("password", ""))
    ):
        login(request, user)
    return go(request, receipt.answer)


@login_not_required
@limit_sign_ins
def sign_in(request: HttpRequest) -> HttpResponse:
    form = SignInForm(posted(request))
    if request.user.is_authenticated and not form.is_bound:
        return go(request, next_path(request))
    if form.is_valid():
        if isinstance(user := authenticate(request, **form.cleaned_data), User):
            return enter(request, user)
        form.add_error("password", "That name and password do not match.")
    return render(request, "site/accounts/sign_in.html", {"form": form, "next": next_path(request)})


@login_not_required
@limit_sign_ups
def sign_up(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:
        return go(request, next_path(request))
    if not may_sign_up(request):
        raise Forbidden("Accounts on this site are by invite. Ask your GM for a link.")
    form = SignUpForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            return enter(request, form.save())
    return render(request, "site/accounts/sign_up.html", {"form": form, "next": next_path(request)})


@login_not_required
def sign_out(request: HttpRequest) -> HttpResponse:
    if isinstance(user := request.user, User):
        # Whichever button a guest pressed, they first hear that they could not sign in again.
        if request.method != "POST" or (user.is_guest and "anyway" not in request.POST):
            return render(request, "site/accounts/sign_out.html")
        if user.is_guest:
            lock_out(user)
        forget_this_device(request)
        logout(request)
        wake_campaigns_of([user])
    return go_to(request, "home")
