"""The account page's forms for tokens."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from twofold.api import tokens


@require_POST
def create_token(request: HttpRequest) -> HttpResponse:
    secret = tokens.create_token(user=request.user, name=request.POST.get("label", ""))
    return render(request, "api/_tokens.html", {"secret": secret})


@require_POST
def revoke_token(request: HttpRequest, token: str) -> HttpResponse:
    tokens.revoke_tokens(tokens.tokens_of(request.user).filter(key=token))
    return render(request, "api/_tokens.html")
