"""Who a request is counted against. A whole table shares one router, so it is a person wherever it can be."""

import ipaddress

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare, salted_hmac

from common.text import name_key
from twofold.accounts.models import User
from twofold.api.tokens import bearer_of
from twofold.limits import rates
from twofold.limits.counts import Meter

KNOWN_COOKIE = "twofold_known"


def address(request: HttpRequest) -> str:
    given: str = request.META.get("REMOTE_ADDR", "")
    try:
        six = ipaddress.IPv6Address(given)
    except ValueError:
        return given
    # One IPv6 subscriber has a whole /64 to choose from.
    return str(six.ipv4_mapped or ipaddress.IPv6Network((int(six), 64), strict=False))


def person(request: HttpRequest) -> str:
    """The signed-in person, or failing that the address."""
    return f"person {request.user.pk}" if request.user.is_authenticated else address(request)


def bearer(request: HttpRequest) -> str:
    """The same, for the API."""
    found = bearer_of(request.headers.get("Authorization", "").partition(" ")[2])
    return f"person {found.pk}" if found else address(request)


def _proof(user_id: object) -> str:
    return salted_hmac("known browser", str(user_id), algorithm="sha256").hexdigest()


def remember_browser(request: HttpRequest, response: HttpResponse) -> None:
    """The cookie signs nobody in. It gives this browser tries that a stranger cannot use up."""
    response.set_cookie(
        KNOWN_COOKIE,
        _proof(request.user.pk),
        max_age=2 * settings.SESSION_COOKIE_AGE,
        path=settings.SESSION_COOKIE_PATH,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def sign_in_meters(request: HttpRequest) -> list[Meter]:
    typed = request.POST.get("username", "")
    user = User.objects.named(typed).first()
    if user and constant_time_compare(request.COOKIES.get(KNOWN_COOKIE, ""), _proof(user.pk)):
        return [Meter(rates.SIGN_INS, f"known {user.pk}")]
    place, name = address(request), name_key(typed)
    return [
        Meter(rates.SIGN_INS, f"{place} {name}"),
        Meter(rates.SIGN_INS_TO_NAME, name),
        # Made-up names count apart, or one prankster could use up the tries of everyone at the table.
        Meter(rates.SIGN_INS_FROM_ADDRESS, f"{place} {'real' if user else 'made-up'} names"),
    ]
