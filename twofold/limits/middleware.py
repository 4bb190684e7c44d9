"""Applies the rates by URL name, so that views know nothing of them and other requests pay one look-up."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse

from common.http import refuse
from twofold.limits import counts, rates, subjects
from twofold.limits.counts import Meter, Over, Tallies
from twofold.limits.rates import Rate

# What a POST to each of these uses, for someone signed in.
POSTS: dict[str, Rate] = {
    "change_name": rates.RENAMES,
    "change_password": rates.PASSWORD_CHECKS,
    "delete_account": rates.PASSWORD_CHECKS,
    "set_portrait": rates.UPLOADS,
    "import_characters": rates.UPLOADS,
    "import_campaign": rates.UPLOADS,
    "new_campaign": rates.CAMPAIGNS,
    "start": rates.CAMPAIGNS,
    "sample": rates.SAMPLES,
}
SIGN_UPS = {"sign_up", "join", "start"}
WITH_CODES = {"join", "link"}
LIMITED = {*POSTS, *SIGN_UPS, *WITH_CODES, "sign_in", "odds"}
# The whole API has one URL name.
_LIMITED_API = re.compile(r"/api/(?:(?P<odds>odds)|(?P<new>campaigns)|(?P<accept>invites/.*/accept))/?", re.S)


class Pending(NamedTuple):
    """What is settled once the reply is known."""

    user: object
    if_signed_in: list[Meter]  # Given back.
    if_not_found: list[Meter]  # Counted.


class Limits:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response
        self.tallies = Tallies()

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        if pending := request.META.get("twofold.limits"):
            _settle(request, response, pending)
        return response

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        name = request.resolver_match and request.resolver_match.url_name
        try:
            if name in LIMITED:
                self._admit_page(request, name)
            elif name == "api" and (found := _LIMITED_API.fullmatch(request.path_info)):
                self._admit_api(request, found.lastgroup)
        except Over as over:
            return refuse(request, over)
        return None

    def _admit_page(self, request: HttpRequest, name: str) -> None:
        who = subjects.person(request)
        if name == "odds":
            self.tallies.take(Meter(rates.ODDS, who))
            return
        codes = [Meter(rates.WRONG_CODES, who)] if name in WITH_CODES else []
        counts.check(codes)
        tries = []
        if request.method == "POST":
            if name == "sign_in":
                counts.take(tries := subjects.sign_in_meters(request))
            elif request.user.is_authenticated and name in POSTS:
                counts.take([Meter(POSTS[name], who)])
            elif request.user.is_anonymous and name in SIGN_UPS:
                counts.take([Meter(rates.SIGN_UPS, who)])
        request.META["twofold.limits"] = Pending(request.user, tries, codes)

    def _admit_api(self, request: HttpRequest, what: str | None) -> None:
        if what == "odds":
            self.tallies.take(Meter(rates.ODDS, subjects.address(request)))
        elif what == "accept":
            counts.check(codes := [Meter(rates.WRONG_CODES, subjects.bearer(request))])
            request.META["twofold.limits"] = Pending(request.user, [], codes)
        elif request.method == "POST":
            counts.take([Meter(rates.CAMPAIGNS, subjects.bearer(request))])


def _settle(request: HttpRequest, response: HttpResponse, pending: Pending) -> None:
    if response.status_code == 404:
        for meter in pending.if_not_found:
            counts.add(meter)
    # `login` replaces the request's user, even with the same person.
    if request.user is not pending.user and request.user.is_authenticated:
        subjects.remember_browser(request, response)
        if pending.if_signed_in:
            counts.give_back(pending.if_signed_in)
