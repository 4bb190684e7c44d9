"""Real WebKit and Firefox, which Playwright cannot drive. Each reaches nothing but the given proxy."""

import json
import os
import signal
import socket
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

import httpx

from tests.process import free_port

ELEMENT = "element-6066-11e4-a52e-4f735466cecf"  # WebDriver's name for a reference to one.
NEXT_FRAME = "new Promise((done) => requestAnimationFrame(() => setTimeout(done, 0, true)))"


class DriverError(Exception):
    pass


def eventually(check, seconds=30):
    """The first true result of `check`, which may fail while a program starts or a page loads."""
    deadline = time.monotonic() + seconds
    last = None
    while time.monotonic() < deadline:
        try:
            if last := check():
                return last
        except (DriverError, OSError, httpx.TransportError) as error:
            last = error
        time.sleep(0.1)
    raise AssertionError(f"Gave up waiting. The last result was {last!r}.")


class Engine(ExitStack):
    """What tests do in a browser. A subclass starts one and carries WebDriver's commands to it."""

    def start(self, command, home):
        env = {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8"}
        log = self.enter_context((home / "log").open("w"))
        process = subprocess.Popen(command, env=env, stdout=log, stderr=log, start_new_session=True)
        self.callback(process.wait)
        self.callback(os.killpg, process.pid, signal.SIGTERM)

    def go(self, url):
        self.command("Navigate", url=url)

    def back(self):
        self.run("history.back()")

    def run(self, expression):
        return self.command("ExecuteScript", script=f"return {expression}", args=[])

    def until(self, expression):
        try:
            return eventually(lambda: self.run(expression))
        except AssertionError as error:
            error.add_note(self.run("location.href + document.body.innerText"))
            raise

    def find(self, selector):
        """An element, once the page is drawn. Until then a menu is not yet where a person will see it."""
        self.until(NEXT_FRAME)
        return eventually(lambda: self.command("FindElement", using="css selector", value=selector))[ELEMENT]

    def click(self, selector):
        eventually(lambda: self.command("ElementClick", id=self.find(selector)) or True)

    def type(self, selector, text):
        self.command("ElementSendKeys", id=self.find(selector), text=text)
        try:
            self.until(f"document.querySelector({selector!r}).value.endsWith({text!r})")
        except AssertionError as error:
            error.add_note(f"The field holds {self.value(selector)!r}.")
            raise

    def value(self, selector):
        return self.run(f"document.querySelector({selector!r}).value")


class WebKit(Engine):
    programs = ("WebKitWebDriver", "xvfb-run")
    paths = {
        "Navigate": "url",
        "ExecuteScript": "execute/sync",
        "FindElement": "element",
        "ElementClick": "element/{id}/click",
        "ElementSendKeys": "element/{id}/value",
    }

    def open(self, proxy, home):
        port = free_port()
        through = f"127.0.0.1:{proxy.port}"
        self.start(["xvfb-run", "--auto-servernum", "WebKitWebDriver", f"--port={port}"], home)
        client = httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=90)
        self.client = self.enter_context(client)
        eventually(lambda: client.get("/status").is_success)
        browser = next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"))
        wanted = {
            "webkitgtk:browserOptions": {
                "binary": str(browser),
                "args": ["--automation", "--geometry=1200x950"],
            },
            "proxy": {"proxyType": "manual", "httpProxy": through, "sslProxy": through},
        }
        self.session = (
            "/session/" + self.post("/session", {"capabilities": {"alwaysMatch": wanted}})["sessionId"]
        )
        self.callback(client.delete, self.session)

    def post(self, path, body):
        reply = self.client.post(path, json=body)
        if not reply.is_success:
            raise DriverError(reply.text)
        return reply.json()["value"]

    def command(self, name, **parameters):
        return self.post(f"{self.session}/{self.paths[name].format(**parameters)}", parameters)


class Firefox(Engine):
    """Spoken to in Marionette: each message is JSON, after its length and a colon."""

    programs = ("firefox-esr",)

    def open(self, proxy, home):
        port = free_port()
        preferences = {
            "marionette.port": port,
            "network.proxy.type": 1,
            "network.proxy.http": "127.0.0.1",
            "network.proxy.http_port": proxy.port,
            "network.proxy.ssl": "127.0.0.1",
            "network.proxy.ssl_port": proxy.port,
            "network.proxy.failover_direct": False,
            "network.proxy.allow_bypass": False,
            "network.dns.disabled": True,
            "network.trr.mode": 5,
            "network.connectivity-service.enabled": False,
            "dom.security.https_first": False,
        }
        lines = (
            f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items()
        )
        (home / "user.js").write_text("".join(lines))
        self.start(["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", str(home)], home)
        connection = eventually(lambda: socket.create_connection(("127.0.0.1", port), timeout=90), seconds=90)
        self.stream = self.enter_context(self.enter_context(connection).makefile("rwb"))
        self.receive()
        self.command("NewSession")

    def receive(self):
        length = b""
        while (byte := self.stream.read(1)).isdigit():
            length += byte
        return json.loads(self.stream.read(int(length)))

    def command(self, name, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{name}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        if error:
            raise DriverError(error["message"])
        return result.get("value")
