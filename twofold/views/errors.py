"""Errors as a styled page for a person, and as JSON for a script."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from campaigns.errors import Forbidden, Refused, TooMany

_TITLES = {403: "Not allowed", 404: "Not found", 429: "Too many tries", 500: "Something broke"}


def from_script(request: HttpRequest) -> bool:
    return (
        "HX-Request" in request.headers
        or "X-Live" in request.headers
        or request.path_info.startswith("/api/")
    )


def refuse(request: HttpRequest, refusal: Refused, status: int | None = None) -> HttpResponse:
    status = status or refusal.status
    response: HttpResponse
    if from_script(request):
        response = JsonResponse(refusal.as_json(), status=status)
    else:
        context = {"title": _TITLES.get(status, "That did not work"), "message": refusal.message}
        response = render(request, "site/error.html", context, status=status)
    if isinstance(refusal, TooMany):
        response["Retry-After"] = refusal.seconds
    return response


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(
        request, Refused("The request was too large, incomplete, or sent to the wrong address."), 400
    )


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, Forbidden("You cannot do that."))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    said = exception.args[0] if exception.args else None
    ours = isinstance(said, str) and "matches the given query" not in said
    return refuse(
        request, Refused(str(said) if ours else "There is nothing here, or it has been removed."), 404
    )


def server_error(request: HttpRequest) -> HttpResponse:
    return refuse(
        request, Refused("The server hit an error and has logged it. It is safe to try again."), 500
    )


def stale_page(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refuse(
        request, Forbidden("This page is out of date, or cookies are blocked. Reload it and try again.")
    )
