"""Putting a rate on a view. On an API route they go below the router's decorator."""

import ipaddress
from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.http import HttpRequest

from common.errors import Missing
from common.limits import counts, rates
from common.limits.counts import Meter, Tallies
from common.limits.rates import Rate
from common.view_options import View

_reads = Tallies()


def address(request: HttpRequest) -> str:
    """Return the client's IP address, or its /64 network for IPv6."""
    given: str = request.META.get("REMOTE_ADDR", "")
    try:
        six = ipaddress.IPv6Address(given)
    except ValueError:
        return given
    # One IPv6 subscriber has a whole /64 to choose from.
    return str(six.ipv4_mapped or ipaddress.IPv6Network((int(six), 64), strict=False))


def person(request: HttpRequest) -> str | None:
    """Name the owner of the API token or sign-in, or return None if there is neither.

    It is preferred to the address, which a whole table may share.
    """
    user = getattr(request, "auth", None) or request.user
    return f"person {user.pk}" if user.pk else None


def _checking(check: Callable[[HttpRequest], None]) -> Callable[[View], View]:
    """Make a decorator that runs `check` before its view."""

    def decorate(view: View) -> View:
        @wraps(view)
        def limited(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            check(request)
            return view(request, *args, **kwargs)

        return cast(View, limited)

    return decorate


def limit_posts(rate: Rate) -> Callable[[View], View]:
    """Counts each POST of someone who is signed in."""

    def check(request: HttpRequest) -> None:
        """Count a signed-in person's POST against the rate."""
        if request.method == "POST" and (who := person(request)):
            counts.take([Meter(rate, who)])

    return _checking(check)


def limit_reads(rate: Rate) -> Callable[[View], View]:
    """Counts every request, in memory first."""
    return _checking(lambda request: _reads.take(Meter(rate, person(request) or address(request))))


def limit_sign_ups(view: View) -> View:
    """Counts each POST of someone who is signed out."""

    def check(request: HttpRequest) -> None:
        """Count a signed-out POST against its address's sign-up rate."""
        if request.method == "POST" and not person(request):
            counts.take([Meter(rates.SIGN_UPS, address(request))])

    return _checking(check)(view)


def limit_wrong_codes(view: View) -> View:
    """Counts each request that ends in a 404."""

    @wraps(view)
    def limited(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        """Call the view unless the limit is reached, and count `Missing` as a wrong code."""
        meter = Meter(rates.WRONG_CODES, person(request) or address(request))
        counts.check([meter])
        try:
            return view(request, *args, **kwargs)
        except Missing:
            counts.add(meter)
            raise

    return cast(View, limited)
