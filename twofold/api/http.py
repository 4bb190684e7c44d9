"""What the routes share: ids, the token, JSON in and out, and refusals."""

from typing import Annotated, Any

import orjson
from django.http import Http404, HttpRequest, HttpResponse
from django.urls.converters import StringConverter, register_converter
from ninja import NinjaAPI, Path
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.parser import Parser
from ninja.security import HttpBearer

from campaigns.converters import Key
from characters.files.document import parse_json
from common.errors import Refused
from twofold.api.gateway import problem
from twofold.api.tokens import Bearer, bearer_of
from twofold.views.errors import not_found


class _TwoKeys(StringConverter):
    regex = Key.regex * 2


register_converter(_TwoKeys, "keys")
Id = Annotated[str, Path(pattern=f"^{Key.regex}$")]
CharacterId = Annotated[str, Path(pattern=f"^{_TwoKeys.regex}$")]

_MAX_FAULTS = 5
_FAULTS = {
    "missing": "This is required.",
    "extra_forbidden": "This key is unknown. Check its spelling, or leave it out.",
}


class Request(HttpRequest):
    """A request that has shown a good token."""

    auth: Bearer


class Token(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Bearer | None:
        return bearer_of(token.strip())


class Json(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        try:
            return parse_json(request.body.decode("utf-8-sig"))
        except UnicodeDecodeError:
            raise Refused("The body is not UTF-8. Send JSON in that encoding.") from None


def reply(data: object) -> HttpResponse:
    return HttpResponse(orjson.dumps(data), content_type="application/json")


def _refused(request: HttpRequest, error: Any) -> HttpResponse:
    detail = f"{error.field}: {error.message}" if error.field else error.message
    return problem(error.status, detail, {"Retry-After": str(error.seconds)} if error.status == 429 else None)


def _unreadable(request: HttpRequest, error: Any) -> HttpResponse:
    """django-ninja wraps whatever the parser raised."""
    return _refused(request, error.__cause__)


def _no_token(request: HttpRequest, error: Any) -> HttpResponse:
    detail = (
        "That token is mistyped or was revoked. Send “Authorization: Bearer TOKEN” with a good one."
        if "Authorization" in request.headers
        else "Send the header “Authorization: Bearer TOKEN”. You can make a token on your account page."
    )
    return problem(401, detail, {"WWW-Authenticate": "Bearer"})


def _invalid(request: HttpRequest, error: Any) -> HttpResponse:
    faults: dict[str, str] = {}
    for fault in error.errors:
        source, *names = fault["loc"]
        # A body's own place comes first, under the name of the route's argument.
        name = next(iter(names[1:] if source == "body" else names[-1:]), "")
        if name:
            faults.setdefault(str(name)[:60], _FAULTS.get(fault["type"], f"{fault['msg']}."))
        else:
            faults[source] = "Send a JSON object."
    return problem(422, " ".join(f"{name}: {said}" for name, said in list(faults.items())[:_MAX_FAULTS]))


def _not_found(request: HttpRequest, error: Any) -> HttpResponse:
    return not_found(request, error)


def explain_errors(api: NinjaAPI) -> None:
    api.add_exception_handler(Refused, _refused)
    api.add_exception_handler(HttpError, _unreadable)
    api.add_exception_handler(AuthenticationError, _no_token)
    api.add_exception_handler(ValidationError, _invalid)
    api.add_exception_handler(Http404, _not_found)
