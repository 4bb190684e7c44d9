"""A served copy of a generated campaign, and timing against the yardstick."""

import json
import os
import secrets
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import cycle
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from PIL import Image

from bench.client import Client
from tests.process import ROOT, Served, environment, manage

CACHE = Path(os.environ.get("BENCH_CACHE", ROOT / ".bench"))


def _module(data: Path, *args: object, env: dict[str, str] | None = None) -> str:
    command = [sys.executable, "-m", *map(str, args)]
    return subprocess.run(
        command, env=environment(data, env), cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


class Site:
    def __init__(self, server: Served, data: Path, keys: dict[str, Any]) -> None:
        self.server = server
        self.data = data
        self.keys = keys
        self.table = f"/c/{keys['campaign']}/"
        self.api = f"/api/campaigns/{keys['campaign']}/"
        self.sheet = f"{self.table}characters/{keys['character']}/"
        self.gm, self.player, self.bot = (
            self.client(0),
            self.client(1),
            Client(server.port, token=keys["token"]),
        )
        self._rows = cycle(list(keys["rows"].values())[:40])
        self._dice = cycle(("d8+d10", "d10+d10"))

    def client(self, person: int) -> Client:
        """0 is the GM, and 1 to 6 the players."""
        return Client(self.server.port, self.keys["sessions"][person])

    def roll(self, client: Client | None = None) -> None:
        """Each of the 40 ratings in turn."""
        row = f"{self.keys['character']}:{next(self._rows)}"
        form = {"row": row, "audience": "table", "difficulty": 2, "mode": "target", "against": 5}
        (client or self.player).post(f"{self.table}roll", **form)

    def edit(self) -> None:
        self.player.post(
            f"{self.sheet}rows/{self.keys['rows']['Stealth']}/edit", field="value", value=next(self._dice)
        )

    def roll_by_api(self, roll: str = "d8+d10 vs 2") -> None:
        self.bot.post_json(f"{self.api}rolls", roll=roll, nonce=secrets.token_hex(12))

    def verify(self) -> None:
        self.gm.post(path := f"{self.table}verify/")
        self.gm.wait_for_job(path)

    def load_every_library(self) -> None:
        """Uses each feature whose library could load late: pictures, workbooks, Markdown and QR codes."""
        Image.new("RGB", (400, 400)).save(picture := BytesIO(), "PNG")
        self.player.upload(f"{self.sheet}portrait", "portrait", picture.getvalue())
        (book := Workbook()).worksheets[0].append(["Name", "Stealth"])
        book.worksheets[0].append(["Ida", "2d8"])
        book.save(workbook := BytesIO())
        self.bot.send("POST", f"{self.api}imports?name=party.xlsx", workbook.getvalue()).read()
        self.gm.post(f"{self.table}invites", role="player")
        for path in ("people/", "sessions/1/recap/", "luck/"):
            self.gm.get(self.table + path)

    def memory(self, field: str = "VmRSS") -> float:
        """In MiB. Linux only."""
        lines = Path(f"/proc/{self.server.process.pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024


@contextmanager
def served(entries: int, postgresql: str = "", workers: int = 1, story: bool = False) -> Iterator[Site]:
    """`postgresql` is the address of an empty database. A campaign with `story` has far more posts."""
    kept = CACHE / f"{entries}{'-story' * story}"
    if not (kept / "key").exists():
        print(f"Generating {entries:,} entries, once, in {kept}", file=sys.stderr)
        shutil.rmtree(kept, ignore_errors=True)
        key = _module(kept, "bench.generate", entries, *((1, "story") if story else ()))
        (kept / "key").write_text(key)
    # Beside the cache, because a temporary folder in memory would make commits free.
    with tempfile.TemporaryDirectory(dir=CACHE) as folder:
        data = Path(shutil.copytree(kept, Path(folder) / "data"))
        keys = json.loads(_module(data, "bench.prepare"))
        env = {"TWOFOLD_ROLLS_PER_MINUTE": "1000000"}
        if postgresql:
            env["DATABASE_URL"] = postgresql
            manage(data, "move", env=env).check_returncode()
        os.sync()
        with Served(data, "--workers", workers, env=env) as server:
            yield Site(server, data, keys)


@contextmanager
def yardstick() -> Iterator[Callable[[], object]]:
    command = (sys.executable, "-m", "bench.yardstick")
    with tempfile.TemporaryDirectory() as data, Served(data, command=command, cwd=ROOT) as server:
        client = Client(server.port)
        reply = client.send("GET", "/healthz")
        reply.read()
        client.headers["Cookie"] = "; ".join(
            each.split(";")[0] for each in reply.headers.get_all("Set-Cookie")
        )
        yield lambda: client.get("/")


def once(act: Callable[[], object]) -> float:
    """In milliseconds."""
    start = time.perf_counter()
    act()
    return (time.perf_counter() - start) * 1000


def times(act: Callable[[], object], count: int, before: Callable[[], object] = tuple) -> list[float]:
    """Sorted milliseconds, after a few runs to warm up."""
    taken = []
    for _ in range(count + count // 10):
        before()
        taken.append(once(act))
    return sorted(taken[count // 10 :])


def median(act: Callable[[], object], count: int = 60, before: Callable[[], object] = tuple) -> float:
    return statistics.median(times(act, count, before))
