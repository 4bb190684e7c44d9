from typing import Any

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.contrib.sessions.middleware import SessionMiddleware
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

from common.errors import Forbidden
from common.http import from_script, refuse
from twofold.accounts.signup import watch_for_tunnel

# The only routes outside their campaign that a guest may use. Any other is refused, a new one included.
OPEN_TO_GUESTS = {
    # What any visitor may see.
    *("home", "rules", "practice_roll", "odds", "manifest", "healthz", "api_docs", "api_schema"),
    *("screen", "screen_code", "screen_live", "screen_news", "screen_picture", "screen_portrait"),
    # Coming and going. `check_admits` keeps them from other campaigns' invites.
    *("join", "join_cover", "join_portrait", "join_free", "link", "sign_in", "sign_out"),
    # Their own account.
    *("account", "choose_password", "change_name", "download_account", "delete_account", "account_deleted"),
    *("job", "job_preview", "dismiss_job"),
    # Being called back to their table.
    *("notifications", "turn_on_device", "choose_for_device", "remove_device", "restore_device"),
    *("push_subscription", "resubscribe_device", "push_worker"),
}


class Sessions(SessionMiddleware):
    """Django's sessions, but ignoring a cookie that holds a NUL, which PostgreSQL refuses to look for."""

    def process_request(self, request: HttpRequest) -> None:
        """Watch for a tunnel, drop a session cookie that holds a NUL, and load the session."""
        watch_for_tunnel(request)  # Here, since the next middleware refuses an unknown host.
        if "\0" in request.COOKIES.get(settings.SESSION_COOKIE_NAME, ""):
            del request.COOKIES[settings.SESSION_COOKIE_NAME]
        super().process_request(request)


class Guests(MiddlewareMixin):
    """Keeps a guest inside their campaign, and keeps their sign-in from running out while they play."""

    def process_view(
        self, request: HttpRequest, view: object, args: object, kwargs: dict[str, Any]
    ) -> HttpResponse | None:
        route = request.resolver_match
        assert route
        # The API knows people only by their tokens, and a guest has none.
        if route.view_name in OPEN_TO_GUESTS or route.namespace == "api":
            return None
        if not (campaign := getattr(request.user, "guest_of", "")):
            return None
        if kwargs.get("campaign") == campaign:
            _renew(request)
            return None
        if request.method == "GET" and not from_script(request):
            return redirect_to_login(request.get_full_path(), "choose_password")
        message = "A guest can use only the campaign that they joined. Choose a password under Account first."
        return refuse(request, Forbidden(message))


def _renew(request: HttpRequest) -> None:
    """Start the sign-in's year again, once a month. A guest has no password to sign in again with."""
    month = f"{timezone.now():%Y-%m}"
    if request.session.get("guest_renewed") != month:
        request.session["guest_renewed"] = month
