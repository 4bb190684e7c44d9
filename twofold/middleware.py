from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin

from common.errors import Refused
from common.http import from_script, refuse
from rules.errors import RulesError

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "manifest-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


class SignInRequired(LoginRequiredMiddleware):
    """Every view is closed unless marked `login_not_required`."""

    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        if not from_script(request):
            return super().handle_no_permission(request, view_func)
        # No redirect, which would lose what is typed on the page.
        detail = "You are signed out, so nothing was saved or rolled. Sign in, then try again."
        return JsonResponse({"detail": detail, "sign_in": reverse("sign_in")}, status=401)


class Refusals(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, RulesError):
            error = Refused(str(error))
        return refuse(request, error) if isinstance(error, Refused) else None


class Headers(MiddlewareMixin):
    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        response.headers.setdefault("Content-Security-Policy", POLICY)
        # Pages hold secrets, and go stale the moment anyone rolls.
        response.headers.setdefault("Cache-Control", "no-store")
        if "CSRF_COOKIE" not in request.META and response.get("Content-Type", "").startswith("text/html"):
            get_token(request)  # The page's script reads the cookie.
        return response
