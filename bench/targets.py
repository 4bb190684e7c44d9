"""The server's figures. Some have targets, and the rest are only reported."""

import hashlib
import json
import resource
import statistics
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import orjson

from bench.client import read_until
from bench.report import Report, p99
from bench.site import Site, median, once, times
from rules import d2
from rules.notation import parse_roll
from tests.process import manage

COLUMNS = ("What", "Target", "Measured", "Met")
# The targets: times in F, and memory in MiB.
LAST_LISTENER = 4.5
CROWDED_ROLL = 4.3
TABLE_PAGE = 13.4
HISTORY_PAGE = 10.5
LOOKING_BACK = 20
IDLE_MEMORY = 150


def writes(report: Report, site: Site) -> None:
    for what, act in (
        ("Roll from the sheet", site.roll),
        ("Sheet edit", site.edit),
        ("Roll through the API", site.roll_by_api),
    ):
        taken = times(act, 600)
        report.in_f(f"{what}, median", statistics.median(taken))
        report.in_f(f"{what}, p99", p99(taken))


def listeners(report: Report, site: Site) -> None:
    sheet = site.keys["character"]
    follows = f"heading+item+calls+sheet:{sheet}+tracker:{sheet}"
    streams = [site.client(person).listen(f"{site.table}live?follows={follows}") for person in range(1, 7)]

    def tap() -> None:
        site.roll()
        for stream in streams:
            read_until(stream, b"</li>")

    report.in_f("Tap until the last of 6 listeners has it", median(tap, 300), LAST_LISTENER)
    for stream in streams:
        stream.close()


def crowd(report: Report, site: Site) -> None:
    def play(_: int) -> None:
        client = site.client(1)
        for _ in range(100):
            site.roll(client)

    with ThreadPoolExecutor(16) as pool:
        each = once(lambda: list(pool.map(play, range(16)))) / 1600
    report.judge(
        "16 clients rolling, per roll",
        each / report.f(),
        CROWDED_ROLL,
        "F",
        f"{1000 / each:.0f} a second, no errors",
    )


def _worst(site: Site, paths: list[str]) -> float:
    """The slowest path's median, each time straight after a roll, for the GM and for a player."""
    reads = [partial(client.get, site.table + path) for path in paths for client in (site.gm, site.player)]
    return max(median(read, 30, site.roll) for read in reads)


def pages(report: Report, site: Site) -> None:
    keys = site.keys
    wren = keys["character"]
    middle = max(keys["session"] // 2, 1)
    filters = [
        *("", f"before={keys['seq'] // 2}", "before=40", f"character={wren}", f"player={keys['seat']}"),
        *("rating=Hull", "rating=Unheard", "outcome=tie", "kind=void", f"session={middle}"),
        f"from={keys['day']}&to={keys['day']}",
    ]
    searches = [
        *("q=vault", "q=cafe+roof", "q=o", f"q=reeds&character={wren}&outcome=fumble"),
        *(f"character={wren}&rating=Guns&outcome=tie", "rating=Stealth&outcome=win"),
    ]
    report.in_f("Table page", _worst(site, [f"characters/{wren}/"]), TABLE_PAGE)
    report.in_f(
        "History, slowest of 11 depths and filters",
        _worst(site, [f"history/?{each}" for each in filters]),
        HISTORY_PAGE,
    )
    report.in_f("Characters page", _worst(site, ["party/"]))
    report.in_f("A search that finds nothing", _worst(site, ["history/?q=nothing+matches"]))
    report.in_f("Other searches, slowest of 6", _worst(site, [f"history/?{each}" for each in searches]))
    report.in_f("Recap", _worst(site, [f"sessions/{middle}/recap/"]), LOOKING_BACK)
    report.in_f("List of sessions", _worst(site, ["sessions/"]), LOOKING_BACK)
    report.in_f(
        "Luck, slowest of 3 scopes",
        _worst(site, ["luck/", f"luck/?character={wren}", f"luck/?session={middle}"]),
    )


def memory(report: Report, site: Site) -> None:
    """On a server that has just started."""
    site.roll()
    site.player.get(site.table)
    site.roll_by_api()
    site.load_every_library()
    report.judge("Memory, idle with every library loaded", site.memory(), IDLE_MEMORY, "MiB")
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    streams = [site.client(n % 7).listen(f"{site.table}live") for n in range(2000)]
    site.roll()
    for stream in streams:
        read_until(stream, b"</li>")
    report.judge("Memory, 2,000 open streams", site.memory(), None, "MiB")
    for stream in streams:
        stream.close()


def odds(report: Report) -> None:
    from dyce import H  # Slow to import, and needed only here.

    def ours() -> object:
        d2._compare.cache_clear()
        return parse_roll("600 vs 590").odds()

    theirs = once(lambda: (600 @ H(2)).gt(590 @ H(2)))
    mine = median(ours)
    report.judge(
        "Odds of 600 against 590, uncached",
        100 * mine / theirs,
        None,
        "% of `dyce`",
        f"{theirs / mine:.0f} × as fast",
    )


def growth(report: Report, small: Site, large: Site) -> None:
    def acts(site: Site) -> dict[str, float]:
        pages = {
            name: median(partial(site.player.get, site.table + path), 100, site.roll)
            for name, path in (("Table page", ""), ("History", "history/"))
        }
        return {"Roll": median(site.roll, 300), **pages}

    before = acts(small)
    after = acts(large)
    for what, ms in after.items():
        report.judge(what, ms / report.f(), None, "F", f"{ms:.1f} ms; {ms / before[what]:.1f} × that at 100")
    search = partial(large.player.get, f"{large.table}history/?q=nothing+matches")
    report.in_f("A search that finds nothing", median(search, 10))


def _bare_loop(path: Path, parse: Callable[[bytes], Any]) -> None:
    with path.open("rb") as lines:
        for line in lines:
            for part in parse(line).values():
                if isinstance(part, str):
                    hashlib.sha256(part.encode()).hexdigest()


def whole_log(report: Report, site: Site) -> None:
    path = site.data / "log.jsonl"
    reply = site.gm.send("GET", f"{site.table}log.jsonl", Accept_Encoding="identity")
    with path.open("wb") as file:
        while chunk := reply.read(1 << 20):
            file.write(chunk)
    bare, quick = (once(partial(_bare_loop, path, parse)) for parse in (json.loads, orjson.loads))
    before = site.memory("VmHWM")
    jobs = {
        "JSON Lines download": partial(site.gm.drain, f"{site.table}log.jsonl"),
        "CSV download": partial(site.gm.drain, f"{site.table}log.csv"),
        "Campaign archive": partial(site.gm.drain, f"{site.table}campaign.zip"),
        "Verify in the app": site.verify,
        "`twofold verify`": lambda: manage(site.data, "verify", path).check_returncode(),
    }
    for what, job in jobs.items():
        ms = once(job)
        report.judge(
            f"{what}, against a bare loop",
            ms / bare,
            None,
            "×",
            f"{ms / 1000:.1f} s; {ms / quick:.1f} × with orjson",
        )
    report.row("Peak memory added by those", "flat", f"{site.memory('VmHWM') - before:.0f} MiB", "")
