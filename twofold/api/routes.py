"""Every room's routes, gathered into one API."""

from collections.abc import Callable
from functools import cache, wraps
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import URLPattern, reverse
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI, Router
from ninja.operation import Operation
from ninja.parser import Parser
from ninja.security import HttpBearer

from characters.files.document import parse_json
from common.errors import Refused
from common.view_options import copy_options
from twofold.api import campaigns
from twofold.api.errors import HANDLERS, Problem, problem
from twofold.api.tokens import Bearer, bearer_of
from twofold.rooms import modules_named

View = Callable[..., HttpResponseBase]

_ABOUT = (
    "Roll, read the log and manage campaigns from a chat bot, a stream overlay or a script. "
    "Send `Authorization: Bearer TOKEN`, and the request has exactly the rights of the token’s owner. "
    'Bodies are JSON. Success is 200, and a refusal is 4xx with `{"detail": "what is wrong"}`.'
)
_REFUSAL = {
    "description": "Refused, and nothing has changed.",
    "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Problem"}}},
}
_PREFLIGHT = {
    "Access-Control-Allow-Headers": "Authorization, Content-Type, Last-Event-ID",
    "Access-Control-Allow-Methods": "GET, POST, PUT, PATCH",
}


class Token(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Bearer | None:
        return bearer_of(token.strip())


class Json(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        try:
            return parse_json(request.body.decode("utf-8-sig"))
        except UnicodeDecodeError:
            raise Refused("The body is not UTF-8. Send JSON in that encoding.") from None


class Api(NinjaAPI):
    views: dict[str, View] = {}

    def get_openapi_operation_id(self, operation: Operation) -> str:
        return operation.view_func.__name__

    def get_operation_url_name(self, operation: Operation, router: Router) -> str:
        self.views[operation.view_func.__name__] = operation.view_func
        return operation.view_func.__name__


api = Api(title="Twofold API", version="1", description=_ABOUT, auth=Token(), parser=Json(), openapi_url=None)
for error, handler in HANDLERS.items():
    api.add_exception_handler(error, handler)
api.add_router("", campaigns.router)
for room in modules_named("api"):
    api.add_router("", room.router)


def for_any_origin(view: View) -> View:
    """Let a page on any site call a view. Cookies count for nothing here, so no CSRF check is needed."""

    @login_not_required
    @csrf_exempt
    @wraps(view)
    def answer(request: HttpRequest, **parts: Any) -> HttpResponseBase:
        response: HttpResponseBase
        if request.method == "OPTIONS" and "Access-Control-Request-Method" in request.headers:
            response = HttpResponse(status=204, headers=_PREFLIGHT)
        else:
            response = view(request, **parts)
        if response.status_code == 405:
            allowed = response["Allow"]
            detail = f"This route does not take {request.method}. Use {allowed}."
            response = problem(405, detail, {"Allow": allowed})
        response["Access-Control-Allow-Origin"] = "*"
        return response

    return answer


def patterns() -> list[URLPattern]:
    """Return the API's URL patterns, open to any origin and with their views' options.

    Django sends every method of a path to the first of django-ninja's views for it, so that one gets all the
    options.
    """
    found = [each for each in api.urls[0] if isinstance(each, URLPattern) and each.name in api.views]
    first: dict[str, URLPattern] = {}
    for pattern in found:
        pattern.callback = for_any_origin(pattern.callback)
        copy_options(api.views[str(pattern.name)], first.setdefault(str(pattern.pattern), pattern).callback)
    return found


@for_any_origin
def unknown(request: HttpRequest, route: str) -> HttpResponse:
    """Refuse an address under the API that no route has."""
    return problem(404, f"There is no such route or id. {reverse('api_docs')} lists the routes.")


@cache  # Building it takes far longer than any page.
def schema(prefix: str) -> dict[str, Any]:
    """Return the OpenAPI schema, with the refusal that any route can give."""
    described = api.get_openapi_schema(path_prefix=prefix)
    described["components"]["schemas"]["Problem"] = Problem.model_json_schema()
    for methods in described["paths"].values():
        for operation in methods.values():
            operation["responses"]["4XX"] = _REFUSAL
    return described
