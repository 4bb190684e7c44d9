"""Many tables at once, each sending and following what its real pages would."""

import html
import json
import os
import random
import re
import selectors
import socket
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import cycle
from typing import Any
from urllib.parse import urlencode

from bench.client import Client
from bench.report import Report, p99
from bench.site import Site
from tests.process import run

POSTED = {"character": "", "to": "table", "audience": "table"}
PAGES = 6
EVERY = 0.5
SECONDS = 20
RATINGS = ("Stealth", "Sailing", "Blades", "Notice", "Bows", "Lore", "Might", "Wits")


class Table:
    """Person 0 is the GM, and the others are players."""

    def __init__(self, site: Site, keys: dict[str, Any]) -> None:
        self.site = site
        self.keys = keys
        self.address = f"/c/{keys['campaign']}/"
        self.luck = random.Random(keys["campaign"])
        self.clients: dict[int, Client] = {}

    def sit(self, person: int) -> socket.socket:
        """Opens the page, and returns its stream."""
        client = self.site.client(person)
        page = client.text(self.address)
        follows = html.unescape(re.findall(r'data-follows="([^"]*)"', page)[0])
        client.headers["X-Follows"], self.clients[person] = follows, client
        return client.listen(f"{self.address}live?{urlencode({'follows': follows})}")

    def _post(self, person: int, path: str, **form: Any) -> None:
        self.clients[person].post(self.address + path, **form)

    def _player(self) -> tuple[int, dict[str, Any]]:
        person = self.luck.randrange(1, PAGES)
        return person, self.keys["sheets"][person - 1]

    def roll(self) -> None:
        person, sheet = self._player()
        row = sheet["rows"][self.luck.choice(RATINGS)]
        # As if the question about an earlier fumble had been answered, so that each of these is a roll.
        form = {"audience": "table", "difficulty": 2, "mode": "none", "something_else": "yes"}
        self._post(person, "roll", row=f"{sheet['key']}:{row}", **form)

    def tracker(self) -> None:
        person, sheet = self._player()
        path = f"characters/{sheet['key']}/rows/{sheet['rows']['Health']}/adjust"
        self._post(person, path, by=self.luck.choice((-1, 1)))

    def turn(self) -> None:
        self._post(0, f"scenes/{self.keys['scene']}/next")

    def post(self) -> None:
        self._post(self._player()[0], "say", text="She leans on the tiller, and runs at the gap.", **POSTED)

    def clock(self) -> None:
        self._post(0, f"clocks/{self.keys['clock']}/tick", by=self.luck.choice((-1, 1)))

    def play(self, start: float) -> list[float]:
        """Each roll's milliseconds from when it was due, so that falling behind counts."""
        acts = [*[self.roll] * 5, *[self.tracker] * 2, self.turn, self.post, self.clock]
        self.luck.shuffle(acts)
        taken = []
        due = start + self.luck.uniform(0, EVERY)
        for act in cycle(acts):
            if max(due, time.perf_counter()) > start + SECONDS:
                break
            time.sleep(max(0, due - time.perf_counter()))
            act()
            if act == self.roll:
                taken.append((time.perf_counter() - due) * 1000)
            due += EVERY
        return taken


def staged(site: Site, postgresql: str = "") -> list[Table]:
    """The first is the generated campaign."""
    env = {"DATABASE_URL": postgresql} if postgresql else None
    done = run(site.data, [sys.executable, "-m", "bench.felt_stage"], env)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return [Table(site, keys) for keys in json.loads(done.stdout)]


def crowd(report: Report, tables: list[Table], database: str) -> None:
    streams = [table.sit(person) for table in tables for person in range(PAGES)]
    os.sync()  # Or a commit may wait while the disk takes what staging and the browser wrote.
    f = report.f()
    start = time.perf_counter()
    with selectors.DefaultSelector() as heard, ThreadPoolExecutor(len(tables)) as pool:
        for stream in streams:
            heard.register(stream, selectors.EVENT_READ, stream)
        playing = [pool.submit(table.play, start) for table in tables]
        while wait(playing, timeout=0.05).not_done:
            for key, _ in heard.select(0):
                news = key.data.recv(1 << 20)
                if not news or b"<p data-gone>" in news:
                    raise RuntimeError("A real page would have had to ask again.")
    for stream in streams:
        stream.close()
    taken = sorted(ms for table in playing for ms in table.result())
    detail = f"{p99(taken):.0f} ms; median {statistics.median(taken):.0f} ms of {len(taken)} rolls"
    what = f"{len(tables)} tables of {PAGES} pages, each acting twice a second: roll p99, {database}"
    report.judge(what, p99(taken) / f, 60, "F", detail)
