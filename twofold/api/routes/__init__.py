"""The API's routes, as a URLconf that `twofold.api.gateway` loads on first use."""

from functools import cache
from typing import Any

from ninja import NinjaAPI
from ninja.operation import Operation

from twofold.api import shapes
from twofold.api.http import Json, Token, explain_errors
from twofold.api.routes import campaigns, characters, log, rolls

_ABOUT = (
    "Roll, read the log and manage campaigns from a chat bot, a stream overlay or a script. "
    "Send `Authorization: Bearer TOKEN`, and the request has exactly the rights of the token’s owner. "
    'Bodies are JSON. Success is 200, and a refusal is 4xx with `{"detail": "what is wrong"}`.'
)
_REFUSAL = {
    "description": "Refused, and nothing has changed.",
    "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Problem"}}},
}


class _Api(NinjaAPI):
    def get_openapi_operation_id(self, operation: Operation) -> str:
        return operation.view_func.__name__


_api = _Api(
    title="Twofold API", version="1", description=_ABOUT, auth=Token(), parser=Json(), openapi_url=None
)
explain_errors(_api)
for _module in (rolls, campaigns, characters, log):
    _api.add_router("", _module.router)
urlpatterns = _api.urls[0]


@cache
def schema(prefix: str) -> dict[str, Any]:
    described = _api.get_openapi_schema(path_prefix=prefix)
    named = described["components"]["schemas"]
    named["Problem"] = shapes.Problem.model_json_schema()
    del named["Page"], named["Search"]  # Spread into query parameters, so nothing refers to them.
    for methods in described["paths"].values():
        for operation in methods.values():
            operation["responses"]["4XX"] = _REFUSAL
    return described
