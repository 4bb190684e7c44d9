"""The History at 150 sessions, beside a tenth of that."""

import os
from functools import partial
from pathlib import Path

from bench.report import Report
from bench.site import Site, median
from bench.targets import LOOKING_BACK

DOWNLOAD_SECONDS = 5
_READS = 20


def _cpu(site: Site) -> float:
    """The seconds of CPU that the server has used. Linux only."""
    fields = Path(f"/proc/{site.server.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def _pages(site: Site) -> dict[str, str]:
    middle = site.keys["session"] // 2
    views = {"Story": "chronicle/", "Rolls": "history/rolls/", "Luck": "luck/", "Everything": "history/"}
    return {
        "Table": "",
        "Recap, whole campaign": "sessions/",
        "Recap, one session": f"sessions/{middle}/recap/",
        **{f"{name}, whole campaign": path for name, path in views.items()},
        **{f"{name}, one session": f"{path}?session={middle}" for name, path in views.items()},
        "World, with its threads": "notes/",
        "A character's part": f"notes/about/{site.keys['character']}",
    }


def _timed(site: Site, page: str) -> tuple[float, float]:
    """A page's median time and its mean CPU, in milliseconds."""
    read = partial(site.player.get, site.table + _pages(site)[page])
    read()
    before = _cpu(site)
    taken = median(read, _READS)
    return taken, (_cpu(site) - before) * 1000 / (_READS + _READS // 10)


def looking_back(report: Report, small: Site, large: Site) -> None:
    for page in _pages(large):
        (tenth, tenths_cpu), (whole, cpu) = _timed(small, page), _timed(large, page)
        beside = f"{whole:.1f} ms, {tenth:.1f} at a tenth; CPU {cpu:.1f} and {tenths_cpu:.1f}"
        report.judge(page, whole / report.f(), LOOKING_BACK, "F", beside)
    before = _cpu(large)
    large.player.get(f"{large.table}chronicle.md")
    report.judge("Downloading the story, CPU", _cpu(large) - before, DOWNLOAD_SECONDS, "s")
