"""The way in to `twofold.api.routes`.

They load on first use, because django-ninja and pydantic take 13 MiB that most sites never need.
"""

from importlib import import_module
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import render
from django.urls import Resolver404, resolve, reverse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe

from twofold.api.reference import reference

_ROUTES = "twofold.api.routes"
_PREFLIGHT = {"Access-Control-Allow-Headers": "Authorization, Content-Type, Last-Event-ID"}


def problem(status: int, detail: str, headers: dict[str, str] | None = None) -> HttpResponse:
    return JsonResponse({"detail": detail}, status=status, headers=headers)


def _answer(request: HttpRequest, route: str) -> HttpResponseBase:
    if request.method == "OPTIONS" and "Access-Control-Request-Method" in request.headers:
        return HttpResponse(status=204, headers=_PREFLIGHT)
    try:
        match = resolve(f"/{route}", _ROUTES)
    except Resolver404:
        return problem(404, f"There is no such route or id. {reverse('api_docs')} lists the routes.")
    response: HttpResponseBase = match.func(request, **match.kwargs)
    if response.status_code == 405:
        allowed = response["Allow"]
        return problem(405, f"This route does not take {request.method}. Use {allowed}.", {"Allow": allowed})
    return response


@login_not_required
@csrf_exempt
def dispatch(request: HttpRequest, route: str) -> HttpResponseBase:
    """Cookies count for nothing here, so no CSRF check is needed and a page on any site may call."""
    response = _answer(request, route)
    response["Access-Control-Allow-Origin"] = "*"
    return response


def _schema() -> dict[str, Any]:
    schema: dict[str, Any] = import_module(_ROUTES).schema(reverse("api_docs").removesuffix("docs"))
    return schema


@login_not_required
@require_safe
def openapi(request: HttpRequest) -> HttpResponse:
    return JsonResponse(_schema())


@login_not_required
@require_safe
def docs(request: HttpRequest) -> HttpResponse:
    return render(request, "api/docs.html", reference(_schema()))
