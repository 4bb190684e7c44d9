"""The real command line in a process of its own, for tests that signal it or need several."""

import atexit
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

import httpx

ROOT = Path(__file__).resolve().parent.parent
MANAGE = (sys.executable, str(ROOT / "manage.py"))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        return listening.getsockname()[1]


def environment(data, env=None):
    """As a host would have it: none of the test run's own settings."""
    ours = ("TWOFOLD_", "DJANGO_", "DATABASE_URL", "PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    return {**kept, "TWOFOLD_DATA_DIR": str(data), **(env or {})}


def manage(data, *args, env=None):
    """Run a command to its end."""
    return run(data, [*MANAGE, *map(str, args)], env)


def patched(script, *args):
    """The command line, once `script` has put a stand-in in place. Run it in ROOT."""
    return (sys.executable, "-c", f"{script}\nimport twofold.cli\ntwofold.cli.main()", *map(str, args))


def run(data, command, env=None):
    return subprocess.run(
        command, env=environment(data, env), cwd=ROOT, capture_output=True, text=True, timeout=120
    )


@cache
def _served_once():
    folder = Path(tempfile.mkdtemp(prefix="twofold-served-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    with Served(folder):
        return folder


def empty_site(data):
    """Fills a data folder as a first start does, which takes seconds, for a test that is not about that."""
    return shutil.copytree(_served_once(), data, dirs_exist_ok=True)


def with_static_files(data):
    """Spares the first start in this data folder from collecting static files."""
    shutil.copytree(_served_once() / "static", data / "static", dirs_exist_ok=True)
    return data


def outcome(browser, path, **form):
    """Sends a page's plain form from an httpx client, and returns the page on which its job has ended."""
    browser.get(path)
    reply = browser.post(path, headers={"X-CSRFToken": browser.cookies["twofold_csrf"]}, **form)
    assert reply.status_code == 302, reply.text
    deadline = time.monotonic() + 120
    while "<progress" in (page := browser.get(reply.headers["Location"])).text:
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return page.text


def connect(server):
    return socket.create_connection(("127.0.0.1", server.port), timeout=20)


class Served:
    """`with Served(data, "--workers", 2, env={...}) as server:` serves on loopback until the block ends.

    After `kill()` or `terminate()`, `start()` serves the same data on the same port again.
    """

    def __init__(self, data, *args, env=None, command=(*MANAGE, "serve"), cwd=None, port=None):
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._command = [*command, "--port", str(self.port), *map(str, args)]
        self._env = environment(data, env)
        self._cwd = cwd
        self._log = tempfile.NamedTemporaryFile("a")  # noqa: SIM115
        self.start()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        try:
            self.terminate()
        finally:
            self.kill()
            self._log.close()

    @property
    def output(self):
        """Everything printed so far, on either stream."""
        return Path(self._log.name).read_text()

    def start(self):
        self.process = subprocess.Popen(
            self._command,
            env=self._env,
            cwd=self._cwd,
            stdin=subprocess.DEVNULL,
            stdout=self._log,
            stderr=self._log,
            start_new_session=True,
        )
        deadline = time.monotonic() + 120
        with httpx.Client(trust_env=False) as client:
            while self.process.poll() is None and time.monotonic() < deadline:
                with suppress(httpx.TransportError):
                    if client.get(f"{self.url}/healthz").status_code == 200:
                        return
                time.sleep(0.05)
        self.kill()
        raise AssertionError(f"The server did not start:\n{self.output}")

    def kill(self):
        """SIGKILL, to its workers too."""
        if self.process.poll() is None:
            os.killpg(self.process.pid, 9)
        self.process.wait()

    def terminate(self, timeout=20):
        """SIGTERM. Returns the exit status."""
        self.process.terminate()
        return self.process.wait(timeout)
