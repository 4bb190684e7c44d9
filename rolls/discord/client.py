"""One request to Discord, and what its reply means."""

import logging
from contextlib import suppress
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import httpx
from django.conf import settings
from socksio import SOCKSError

from common.release import VERSION

TIMEOUT_SECONDS = 10
_MAX_WAIT_SECONDS = 24 * 60 * 60
_NO_PREVIEWS = 1 << 2
# The form that Discord requires of every client. A self-hosted program has no address but its site's.
_USER_AGENT = "DiscordBot ({}, {})"
# By Discord's error code: what is wrong with the channel, and so with every message until it is mended.
_CHANNEL_PROBLEMS = {
    10003: "The thread that this address names was deleted. Paste the address with another, or none.",
    50083: "The thread is archived. Reopen it in Discord.",
    160005: "The thread is locked. Unlock it in Discord.",
    220001: "The channel is a forum. Paste the address again, with ?thread_id= and the number of a post.",
}

# httpx logs each request's address, and ours are secrets.
logging.getLogger("httpx").setLevel(logging.WARNING)


class Verdict(Enum):
    POSTED = auto()
    LATER = auto()  # The same message may get through later.
    REFUSED = auto()  # This message never will.
    GONE = auto()  # No message ever will.


class Reply(NamedTuple):
    verdict: Verdict
    problem: str = ""
    wait: float = 0  # Seconds that Discord asked for.


def _seconds(header: str) -> float:
    try:
        return max(0, min(float(header), _MAX_WAIT_SECONDS))
    except ValueError:
        return 0


def _error_code(response: httpx.Response) -> int:
    with suppress(ValueError, LookupError, TypeError):  # A proxy's error page has none.
        return int(response.json()["code"])
    return 0


def _read(response: httpx.Response) -> Reply:
    status, headers = response.status_code, response.headers
    spent = headers.get("X-RateLimit-Remaining") == "0"
    wait = max(
        _seconds(headers.get("Retry-After", "")),
        _seconds(headers.get("X-RateLimit-Reset-After", "")) if spent else 0,
    )
    if response.is_success:
        return Reply(Verdict.POSTED, wait=wait)
    if status == 429:
        return Reply(Verdict.LATER, "Discord has asked for fewer messages.", wait)
    if problem := _CHANNEL_PROBLEMS.get(_error_code(response)):
        return Reply(Verdict.LATER, problem, wait)
    if status in (401, 404):
        return Reply(Verdict.GONE, "Discord does not know this webhook. It was deleted or mistyped.")
    if status == 400:
        return Reply(Verdict.REFUSED, wait=wait)
    return Reply(Verdict.LATER, f"Discord answered with error {status}.", wait)


class Discord:
    def __init__(self, transport: httpx.BaseTransport | None = None) -> None:
        self._transport = transport

    @cached_property
    def _http(self) -> httpx.Client:
        agent = _USER_AGENT.format(settings.PUBLIC_ORIGIN or "http://localhost", VERSION)
        return httpx.Client(transport=self._transport, timeout=TIMEOUT_SECONDS, headers={"User-Agent": agent})

    def post(self, address: str, text: str) -> Reply:
        # Without `wait`, Discord reports success even for a message that it drops.
        url = httpx.URL(address).copy_add_param("wait", "true")
        body = {"content": text, "allowed_mentions": {"parse": []}, "flags": _NO_PREVIEWS}
        try:
            http = self._http
        except (ValueError, httpx.InvalidURL):
            return Reply(Verdict.LATER, "This server’s proxy setting cannot be used. Tell the host.")
        try:
            return _read(http.post(url, json=body, follow_redirects=False))
        except (httpx.HTTPError, SOCKSError):
            return Reply(Verdict.LATER, "This server could not reach Discord.")
