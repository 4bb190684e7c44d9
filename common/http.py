"""Reading requests and making replies, for the views of every room."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse, QueryDict
from django.shortcuts import render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect, trigger_client_event

from common.errors import Missing, Refused, TooMany
from common.text import Edit

_TITLES = {403: "Not allowed", 404: "Not found", 429: "Too many tries", 500: "Something broke"}


def from_script(request: HttpRequest) -> bool:
    """Whether a request comes from a page's script or the API, and so wants errors as JSON."""
    return (
        bool(getattr(request, "htmx", False))
        or "X-Live" in request.headers
        or request.path_info.startswith("/api/")
    )


def refuse(request: HttpRequest, refusal: Refused, status: int | None = None) -> HttpResponse:
    """Turn a refusal into a response: JSON for a script, or an error page for a person."""
    status = status or refusal.status
    response: HttpResponse
    if from_script(request):
        response = JsonResponse(refusal.as_json(), status=status)
    else:
        context = {"title": _TITLES.get(status, "That did not work"), "message": refusal.message}
        response = render(request, "error.html", context, status=status)
    if isinstance(refusal, TooMany):
        response["Retry-After"] = refusal.seconds
    return response


def posted(request: HttpRequest) -> QueryDict | None:
    """Return the data to bind a Django form to, or None if the request is not a POST."""
    return request.POST if request.method == "POST" else None


def edit_in(request: HttpRequest) -> Edit:
    """What a field that saves itself has sent."""
    sent = request.POST
    if "value" not in sent:
        raise Refused("The request has no value to save.")
    return Edit(sent.get("field", ""), sent.get("value", ""), sent.get("was"))


def done() -> HttpResponse:
    """Return an empty 204 response, which the page answers by refreshing its live regions."""
    return HttpResponse(status=204)


def offer_undo(response: HttpResponse, message: str, url: str, *, replaces: bool = False) -> HttpResponse:
    """Make a response show the message beside an Undo button, which posts to `url`.

    If it `replaces`, an earlier offer in the same words is taken away.
    """
    offer = {"message": message, "url": url, "replaces": replaces}
    return trigger_client_event(response, "twofold:undo", offer)


def tell(response: HttpResponse, message: str) -> HttpResponse:
    """Make a response show a notice of something else that the change brought about."""
    return trigger_client_event(response, "twofold:notice", {"detail": message})


def go(request: HttpRequest, url: str) -> HttpResponse:
    """A redirect that moves the whole page, also from an htmx request."""
    return HttpResponseClientRedirect(url) if getattr(request, "htmx", None) else HttpResponseRedirect(url)


def go_to(request: HttpRequest, name: str, *args: object) -> HttpResponse:
    """Redirect the whole page to a named URL."""
    return go(request, reverse(name, args=args))


def public_url(request: HttpRequest, path: str) -> str:
    """An address that other people can open, even when this reader is on localhost."""
    return settings.PUBLIC_ORIGIN + path if settings.PUBLIC_ORIGIN else request.build_absolute_uri(path)


@contextmanager
def refusals_on(form: BaseForm) -> Iterator[None]:
    """Show a service's refusal on a page's form. What is missing is no fault of the form, and stays a 404."""
    try:
        yield
    except Missing:
        raise
    except Refused as refusal:
        form.add_error(refusal.field if refusal.field in form.fields else None, refusal.message)
