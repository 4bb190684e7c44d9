"""A browser's requests without the browser: one kept connection, cookies, CSRF and gzip."""

import gzip
import json
import re
import secrets
import socket
import time
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlencode

import httpx

CSRF = "b" * 32


class Client:
    def __init__(self, port: int, session: str = "", token: str = "") -> None:
        self.port = port
        self.connection = HTTPConnection("127.0.0.1", port, timeout=600)
        self.headers = {
            "Accept-Encoding": "gzip",
            "Cookie": f"twofold_session={session}; twofold_csrf={CSRF}",
        }
        if token:
            self.headers = {"Authorization": f"Bearer {token}"}

    def send(self, method: str, path: str, body: bytes | None = None, **headers: str) -> Any:
        headers = self.headers | {name.replace("_", "-"): value for name, value in headers.items()}
        try:
            self.connection.request(method, path, body, headers)
            reply = self.connection.getresponse()
        except ConnectionError:  # The server closes a connection that has been idle for a few seconds.
            self.connection.close()
            self.connection.request(method, path, body, headers)
            reply = self.connection.getresponse()
        if reply.status >= 400 or (reply.status >= 300 and method == "GET"):
            raise RuntimeError(f"{method} {path}: {reply.status} {self._text(reply)[-400:]}")
        return reply

    @staticmethod
    def _text(reply: Any) -> str:
        body = reply.read()
        return str((gzip.decompress(body) if reply.getheader("Content-Encoding") else body).decode())

    def get(self, path: str) -> bytes:
        """As sent."""
        return bytes(self.send("GET", path).read())

    def text(self, path: str) -> str:
        return self._text(self.send("GET", path))

    def _post(self, path: str, form: dict[str, Any]) -> Any:
        body = urlencode({"nonce": secrets.token_hex(12), **form}, doseq=True).encode()
        kind = "application/x-www-form-urlencoded"
        return self.send("POST", path, body, Content_Type=kind, X_CSRFToken=CSRF, HX_Request="true")

    def post(self, path: str, **form: Any) -> bytes:
        return bytes(self._post(path, form).read())

    def redirect(self, path: str, **form: Any) -> str:
        """Where a form sends the browser."""
        (reply := self._post(path, form)).read()
        return str(reply.getheader("HX-Redirect") or reply.getheader("Location"))

    def follow_job(self, path: str) -> str:
        """Where the browser ends up, once any job that the page at `path` shows is done."""
        bar = re.search(r'hx-get="(/jobs/\w+/)"', self.text(path))
        while bar:
            reply = self.send("GET", bar[1], HX_Request="true", HX_Current_URL=path)
            if not reply.read():
                return str(reply.getheader("HX-Redirect", path))
            time.sleep(0.1)
        return path

    def posted(self, path: str, **form: Any) -> str:
        return self._after_preview(self._text(self._post(path, form)))

    def _after_preview(self, html: str) -> str:
        """One that takes over a second answers with a bar, which is asked again until it is done."""
        if bar := re.search(r'hx-get="(/jobs/\w+/preview)"', html):
            while "<progress" in (html := self.text(bar[1])):
                time.sleep(0.1)
        return html

    def upload(self, path: str, field: str, data: bytes, **more: str) -> str:
        form = httpx.Request("POST", "/", data={"nonce": secrets.token_hex(12), **more}, files={field: data})
        kind = form.headers["Content-Type"]
        reply = self.send("POST", path, form.read(), Content_Type=kind, X_CSRFToken=CSRF, HX_Request="true")
        return self._after_preview(self._text(reply))

    def wait_for_job(self, path: str) -> None:
        """Until the page at `path` no longer shows a bar."""
        while bar := re.search(r'hx-get="(/jobs/\w+/)"', page := self.text(path)):
            while self.text(bar[1]):
                time.sleep(0.1)
        if "did not finish" in page:
            raise RuntimeError(f"The job at {path} failed.")

    def make_sample(self) -> None:
        self.post("/campaigns/sample")
        self.wait_for_job("/")

    def post_json(self, path: str, **fields: Any) -> Any:
        body = json.dumps(fields).encode()
        return json.loads(self.send("POST", path, body, Content_Type="application/json").read())

    def drain(self, path: str) -> None:
        reply = self.send("GET", path)
        while reply.read(1 << 20):
            pass

    def listen(self, path: str) -> socket.socket:
        stream = socket.create_connection(("127.0.0.1", self.port), timeout=60)
        stream.sendall(
            f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nCookie: {self.headers['Cookie']}\r\n\r\n".encode()
        )
        read_until(stream, b"event: ping")
        return stream


def read_until(stream: socket.socket, mark: bytes) -> None:
    heard = b""
    while mark not in heard:
        if not (chunk := stream.recv(65536)) or chunk.startswith(b"HTTP/1.1 4"):
            raise RuntimeError(f"The stream ended: {(heard + chunk)[-300:]!r}")
        heard += chunk
