"""One request to Discord, and what its reply means."""

import logging
from enum import Enum, auto
from typing import NamedTuple

import httpx

TIMEOUT_SECONDS = 10
_MAX_WAIT_SECONDS = 24 * 60 * 60
_NO_PREVIEWS = 1 << 2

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
    if status in (401, 404):
        return Reply(Verdict.GONE, "Discord does not know this webhook. It was deleted or mistyped.")
    if status == 400:
        problem = "Discord refused the last message. The channel may filter words, or be a forum."
        return Reply(Verdict.REFUSED, problem, wait)
    return Reply(Verdict.LATER, f"Discord answered with error {status}.", wait)


class Discord:
    def __init__(self, transport: httpx.BaseTransport | None = None) -> None:
        self._http = httpx.Client(transport=transport, timeout=TIMEOUT_SECONDS, follow_redirects=False)

    def post(self, address: str, text: str) -> Reply:
        # Without `wait`, Discord reports success even for a message that it drops.
        url = httpx.URL(address).copy_add_param("wait", "true")
        body = {"content": text, "allowed_mentions": {"parse": []}, "flags": _NO_PREVIEWS}
        try:
            return _read(self._http.post(url, json=body))
        except httpx.HTTPError:
            return Reply(Verdict.LATER, "This server could not reach Discord.")
