"""What the views of every package share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect

from campaigns.errors import Refused
from campaigns.log.pen import Pen, Retry, write
from campaigns.models import Role
from campaigns.text import Edit


def perform(
    request: HttpRequest, campaign: str, act: Callable[[Pen], object], role: Role = Role.PLAYER
) -> Pen:
    """Run a service for a POST, once however often the page sends it."""
    sent = request.POST
    retry = None
    if "nonce" in sent:
        retry = Retry(sent.get("nonce", ""), repr((request.path_info, sorted(sent.lists()))))
    return write(request.user, campaign, act, role=role, retry=retry)


def posted(request: HttpRequest) -> QueryDict | None:
    """A Django form's data."""
    return request.POST if request.method == "POST" else None


def edit_in(request: HttpRequest) -> Edit:
    """What a field that saves itself has sent."""
    sent = request.POST
    if "value" not in sent:
        raise Refused("The request has no value to save.")
    return Edit(sent.get("field", ""), sent.get("value", ""), sent.get("was"))


def done() -> HttpResponse:
    """The page answers this by refreshing its live regions."""
    return HttpResponse(status=204)


def go(request: HttpRequest, url: str) -> HttpResponse:
    """A redirect that moves the whole page, also from an htmx request."""
    return HttpResponseClientRedirect(url) if getattr(request, "htmx", None) else HttpResponseRedirect(url)


def go_to(request: HttpRequest, name: str, *args: object) -> HttpResponse:
    return go(request, reverse(name, args=args))


def public_url(request: HttpRequest, path: str) -> str:
    """An address that other people can open, even when this reader is on localhost."""
    return settings.PUBLIC_ORIGIN + path if settings.PUBLIC_ORIGIN else request.build_absolute_uri(path)


@contextmanager
def refusals_on(form: BaseForm) -> Iterator[None]:
    """Show a service's refusal on a page's form."""
    try:
        yield
    except Refused as refusal:
        form.add_error(refusal.field if refusal.field in form.fields else None, refusal.message)
