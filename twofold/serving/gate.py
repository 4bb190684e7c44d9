from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from common.errors import Refused
from common.http import refuse

Respond = Callable[[HttpRequest], HttpResponse]


def gate(respond: Respond) -> Respond:
    """Middleware that answers, in the site's own style, the requests that no view may see."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if refusal := request.META.get("twofold.refusal"):
            return refuse(request, refusal)
        # PostgreSQL cannot even compare text that holds one.
        if "\0" in request.path_info or "%00" in request.META.get("QUERY_STRING", ""):
            return refuse(request, Refused("An address cannot hold a NUL character (%00)."), 400)
        return respond(request)

    return middleware
