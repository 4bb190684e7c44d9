"""The ASGI application: Django on a pool of threads, with streams held open beside it."""

import asyncio
import re
import threading
from collections.abc import Iterator
from typing import Any

from a2wsgi import WSGIMiddleware
from django.core.wsgi import get_wsgi_application
from starlette.responses import StreamingResponse
from starlette.types import Message, Receive, Scope, Send

from campaigns.log import wake
from twofold.live.hub import Hub

_STREAM = re.compile(r"/(live|events)$")
# Long replies get threads of their own, so that they cannot starve rolls.
_LONG = re.compile(r"\.(jsonl|csv|zip)$|/import/?$")
_STREAM_HEADERS = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}


class App:
    def __init__(self) -> None:
        self.django = get_wsgi_application()
        self.quick: Any = WSGIMiddleware(self.django, workers=8)  # type: ignore[arg-type]
        self.long: Any = WSGIMiddleware(self._until_gone, workers=4)
        self.hub = Hub()
        wake.subscribers.append(self.hub.wake)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if _STREAM.search(scope["path"]):
            await self._stream(scope, receive, send)
        elif _LONG.search(scope["path"]) and scope["method"] == "GET":
            await self._download(scope, receive, send)
        else:
            await self.quick(scope, receive, send)

    async def _stream(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def unless_handed_over(message: Message) -> None:
            if "twofold.listener" not in scope:
                await send(message)

        await self.quick(scope, receive, unless_handed_over)
        if listener := scope.get("twofold.listener"):
            events = self.hub.stream(listener)
            await StreamingResponse(events, media_type="text/event-stream", headers=_STREAM_HEADERS)(
                scope, receive, send
            )

    async def _download(self, scope: Scope, receive: Receive, send: Send) -> None:
        scope["twofold.gone"] = gone = threading.Event()

        async def watch() -> None:
            while (await receive())["type"] != "http.disconnect":
                pass
            gone.set()

        watcher = asyncio.create_task(watch())
        try:
            await self.long(scope, receive, send)
        finally:
            watcher.cancel()

    def _until_gone(self, environ: Any, start_response: Any) -> Iterator[bytes]:
        response: Any = self.django(environ, start_response)
        try:
            for chunk in response:
                if environ["asgi.scope"]["twofold.gone"].is_set():
                    return
                yield chunk
        finally:
            response.close()
