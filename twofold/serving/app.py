"""The ASGI application: Django on a pool of threads, with streams and downloads sent from beside it."""

import asyncio
import sys
import threading
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, contextmanager, suppress
from contextvars import copy_context
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import quote_from_bytes

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.urls import Resolver404, resolve

from campaigns.live.hub import Hub
from campaigns.live.listeners import Listener
from campaigns.log import wake
from common import outages
from common.errors import Refused
from common.view_options import Pool, ViewOptions, options_of
from common.work_queue import WorkQueue
from twofold.serving.bodies import Body, Receive

Scope = dict[str, Any]
Environ = dict[str, Any]
Message = dict[str, Any]
Send = Callable[[Message], Awaitable[None]]

STALLED_SECONDS = 60
# Besides the usual one. More would only queue for the interpreter, and on PostgreSQL each keeps a connection.
QUICK_THREADS = 5
_ASCII = bytes(range(128))
# Asks nginx to pass each piece on as it comes.
_UNBUFFERED = (b"x-accel-buffering", b"no")


class Reply(NamedTuple):
    status: int
    headers: list[tuple[bytes, bytes]]
    body: bytes = b""
    # In place of the body: a streaming response, yet to be read and closed.
    download: Any = None


def _start(status: int, headers: list[tuple[bytes, bytes]]) -> Message:
    """The ASGI message that starts a response."""
    return {"type": "http.response.start", "status": status, "headers": headers}


def _part(body: bytes, *, more: bool = False) -> Message:
    """The ASGI message that carries a piece of a response's body."""
    return {"type": "http.response.body", "body": body, "more_body": more}


@contextmanager
def _when_gone(receive: Receive, then: Callable[[], object]) -> Iterator[None]:
    """Call `then` if the client disconnects during the block."""

    async def watch() -> None:
        """Wait until the client disconnects, and call `then`."""
        while (await receive())["type"] != "http.disconnect":
            pass
        then()

    watcher = asyncio.create_task(watch())
    try:
        yield
    finally:
        watcher.cancel()


class App:
    def __init__(self) -> None:
        self.django: Any = WSGIHandler()
        self.quick = ThreadPoolExecutor(QUICK_THREADS, "quick")
        self.pools: dict[Pool, ThreadPoolExecutor] = {}
        # Downloads take turns by the chunk, so a roll competes with one of them however many there are.
        self.downloads = ThreadPoolExecutor(1, "downloads")
        self.queue = WorkQueue()
        self.hub = Hub(self.queue)
        wake.subscribers.append(self.hub.wake)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Answer one ASGI request, holding it open as a live stream if its view left a listener."""
        if scope["type"] != "http":  # ASGI has a server carry on without what is refused this way.
            raise ValueError(f"Twofold serves only HTTP, not {scope['type']}.")
        with suppress(asyncio.CancelledError):  # The server is stopping, which needs no traceback.
            if (reply := await self._request(scope, receive, send)) is None:
                return
            if listener := scope.get("twofold.listener"):
                headers = [header for header in reply.headers if header[0] != b"content-length"]
                await send(_start(200, [*headers, _UNBUFFERED]))
                await self._stream(listener, receive, send)
            else:
                await send(_start(reply.status, reply.headers))
                await send(_part(reply.body))

    async def _request(self, scope: Scope, receive: Receive, send: Send) -> Reply | None:
        """Read a request and run its view. Return the reply, or None if nothing is left to send."""
        body = Body()
        try:
            environ = _environ(scope, body)
            options = _options_at(environ["PATH_INFO"])
            pool = options.pool
            if scope["method"] not in ("GET", "HEAD"):
                try:
                    await body.fill(options.body_limit, int(environ.get("CONTENT_LENGTH", 0)), receive)
                    pool = options.upload_pool or pool
                except Refused as refusal:
                    environ["twofold.refusal"], pool = refusal, None
                except ConnectionError:
                    return None
            environ["CONTENT_LENGTH"] = "0" if "twofold.refusal" in environ else str(body.size)
            if pool:
                return await self._in_pool(pool, environ, receive, send)
            return await self.queue.run(self.quick, partial(self._answer, environ))
        finally:
            body.release()

    def _answer(self, environ: Environ) -> Reply:
        """Run Django for one request, on a thread.

        The reply goes back in one piece, as each hop to the event loop costs time.
        """
        gone = environ.get("twofold.gone")
        headers = []
        if gone and gone.is_set():
            return Reply(503, [])
        response = self.django(environ, lambda status, given: headers.extend(given))
        encoded = [(name.lower().encode(), value.strip().encode("latin-1")) for name, value in headers]
        if gone and response.streaming and environ["REQUEST_METHOD"] != "HEAD":
            return Reply(response.status_code, encoded, download=response)
        try:
            body = b"" if environ["REQUEST_METHOD"] == "HEAD" else b"".join(response)
            return Reply(response.status_code, encoded, body)
        finally:
            response.close()

    async def _in_pool(self, pool: Pool, environ: Environ, receive: Receive, send: Send) -> Reply | None:
        """Run a slow view on its own pool. Send a download from here, and return any other reply."""
        if pool not in self.pools:
            self.pools[pool] = ThreadPoolExecutor(pool.threads, pool.name)
        environ["twofold.gone"] = gone = threading.Event()
        # One context throughout, because Django keeps the path prefix and time zone in it.
        run = asyncio.get_running_loop().run_in_executor
        context = copy_context()
        with _when_gone(receive, gone.set):
            reply: Reply = await run(self.pools[pool], context.run, self._answer, environ)
            if reply.download is None:
                return reply
            next_chunk: Callable[[], bytes | None] = partial(next, iter(reply.download), None)
            try:
                await run(self.downloads, outages.drop_lost_connection)
                await send(_start(reply.status, reply.headers))
                while not gone.is_set():
                    chunk = await run(self.downloads, context.run, next_chunk)
                    async with asyncio.timeout(STALLED_SECONDS):
                        await send(_part(chunk or b"", more=chunk is not None))
                    if chunk is None:
                        break
            except TimeoutError:
                pass  # The server closes a reply left unfinished, so the client knows that it is cut short.
            finally:
                self.downloads.submit(context.run, reply.download.close)
        return None

    async def _stream(self, listener: Listener, receive: Receive, send: Send) -> None:
        """Send a listener's events until they end or the client disconnects."""
        events: Any = self.hub.stream(listener)
        with suppress(TimeoutError):
            async with aclosing(events), asyncio.timeout(None) as deadline:
                with _when_gone(receive, lambda: deadline.reschedule(0)):
                    async for chunk in events:
                        await send(_part(chunk, more=True))
                await send(_part(b""))


def _options_at(path: str) -> ViewOptions:
    """Return the options of the view at this path, such as its pool and body limit."""
    try:
        return options_of(resolve(path).func)
    except Resolver404:
        return ViewOptions()


def _environ(scope: Scope, body: Body) -> Environ:
    """The request, as WSGI describes one."""
    path = scope["path"]
    prefix = settings.FORCE_SCRIPT_NAME or ""
    if f"{path}/".startswith(f"{prefix}/"):  # A proxy may or may not have taken the prefix off.
        path = path.removeprefix(prefix)
    host, port = scope.get("server") or ("localhost", 80)
    environ: Environ = {
        "asgi.scope": scope,
        "wsgi.input": body.file,
        "wsgi.errors": sys.stderr,
        "wsgi.url_scheme": scope.get("scheme", "http"),
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": prefix,
        "PATH_INFO": path.encode().decode("latin-1"),
        "QUERY_STRING": quote_from_bytes(scope["query_string"], _ASCII),
        "SERVER_NAME": host,
        "SERVER_PORT": str(port),
        "REMOTE_ADDR": (scope.get("client") or [""])[0],
    }
    for raw_name, raw_value in scope["headers"]:
        if b"_" in raw_name:  # It could pass for the header that has hyphens there.
            continue
        name = raw_name.decode("latin-1").upper().replace("-", "_")
        value = raw_value.decode("latin-1")
        if name not in ("CONTENT_LENGTH", "CONTENT_TYPE"):
            name = f"HTTP_{name}"
            if name in environ:
                value = environ[name] + ("; " if name == "HTTP_COOKIE" else ",") + value
        environ[name] = value
    # Nor need a proxy say that it was reached over HTTPS, when that is the site's address.
    if settings.SECURE_SSL_REDIRECT and environ.get("HTTP_X_FORWARDED_PROTO") != "http":
        environ["wsgi.url_scheme"] = "https"
    return environ
