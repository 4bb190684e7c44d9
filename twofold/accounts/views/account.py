"""The account page, and what its forms do."""

from typing import cast

from django.contrib.auth import logout, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_GET, require_POST, require_safe

from common.downloads import attachment, streamed
from common.http import go, go_to
from common.jobs.models import Job
from common.jobs.running import Done, start
from common.limits import rates
from common.limits.decorators import limit_posts
from common.view_options import long_running
from notify.push.views import this_device
from twofold.accounts import passwords, services
from twofold.accounts.deleting import campaigns_run_alone, delete_account
from twofold.accounts.download import account_json
from twofold.accounts.models import User


def _user(request: HttpRequest) -> User:
    """The signed-in user, typed as a `User`."""
    return cast(User, request.user)


def _saved(request: HttpRequest, what: str) -> HttpResponse:
    """Go to the account page, which then says what was saved."""
    return go(request, f"{reverse('account')}?saved={what}")


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    """Show the account page."""
    context = {"run_alone": campaigns_run_alone(_user(request)), "saved": request.GET.get("saved")}
    return render(request, "site/accounts/account.html", context)


@require_POST
@limit_posts(rates.RENAMES)
def change_name(request: HttpRequest) -> HttpResponse:
    services.rename(user=_user(request), name=request.POST.get("username", ""))
    return _saved(request, "name")


@require_POST
@limit_posts(rates.PASSWORD_CHECKS)
def change_password(request: HttpRequest) -> HttpResponse:
    user = _user(request)
    passwords.confirm(user, request.POST.get("password", ""))
    hashed = passwords.hash_new(request.POST.get("new_password", ""), field="new_password")
    services.set_password(user=user, hashed=hashed, device=this_device(request))
    update_session_auth_hash(request, user)
    return _saved(request, "password")


@require_GET
@long_running
def download(request: HttpRequest) -> StreamingHttpResponse:
    """Download the user's own data as JSON."""
    return streamed(account_json(_user(request)), "application/json", attachment("twofold-account", ".json"))


@require_POST
@limit_posts(rates.PASSWORD_CHECKS)
@long_running
def delete(request: HttpRequest) -> HttpResponse:
    """Check the password, and start the job that deletes the account."""
    user = _user(request)
    sent = request.POST
    passwords.confirm(user, sent.get("password", ""))
    heirs = {name.removeprefix("heir-"): sent.get(name, "") for name in sent if name.startswith("heir-")}
    goodbye = reverse("account_deleted")

    def delete_it() -> Done:
        delete_account(user=user, strike=sent.get("strike") == "on", heirs=heirs)
        return Done(url=goodbye)

    stopped = "The server stopped, and your account is still here. Delete it again to finish."
    if start(request, "Deleting your account", delete_it, page=goodbye, if_stopped=stopped).ended:
        logout(request)
    return go(request, goodbye)


@login_not_required
@require_safe
def deleted(request: HttpRequest) -> HttpResponse:
    """Show that the account has been deleted, or that it is being deleted."""
    if not request.user.is_authenticated:
        logout(request)  # Its session outlived an account that a job deleted.
        return render(request, "site/accounts/deleted.html")
    if Job.objects.filter(user_id=request.user.pk, page=request.path, seen=False).exists():
        return render(request, "site/accounts/deleting.html")
    return go_to(request, "account")
