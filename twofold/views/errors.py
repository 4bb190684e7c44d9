"""Errors as a styled page for a person, and as JSON for a script."""

from django.http import HttpRequest, HttpResponse

from common.errors import Forbidden, Refused
from common.http import refuse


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
