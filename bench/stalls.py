"""Heavy work at one table, and how long it keeps another table's rolls waiting."""

import json
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from io import BytesIO

from PIL import Image

from bench.client import Client
from bench.report import Report
from bench.site import Site, once
from bench.world import import_vault, vaults
from tests.world.adventures import adventure

MOST_MS = 150
HARD_MARKDOWN = (("|a" * 250 + "|\n" + "|-" * 250 + "|\n" + "a\n" * 260 + "\n") * 20)[:20_000]


def _at_once(count: int, act: Callable[[], object]) -> None:
    with ThreadPoolExecutor(count) as pool:
        for running in [pool.submit(act) for _ in range(count)]:
            running.result()


def _jobs(site: Site) -> dict[str, Callable[[], object]]:
    Image.new("RGBA", (4000, 4000)).save(png := BytesIO(), "PNG")
    heading = ",".join(f"Skill no. {number}" for number in range(100))
    party = "\n".join([f"Name,{heading}", *(f"Guard no. {n}{',d8+d10' * 100}" for n in range(1000))]).encode()
    archive = BytesIO()

    def odds() -> None:
        for rank in range(1990, 2000):
            Client(site.server.port).get(f"/odds/?score=2000&mode=against&against={rank}")

    def markdown() -> None:
        site.player.post(f"{site.sheet}save", field="notes", value=HARD_MARKDOWN)
        site.player.get(site.sheet)

    book = adventure(990_000, titles=[f"Place {number}" for number in range(2000)])

    def longest_note() -> None:
        site.gm.post(f"{site.table}notes/add", title="Book", text=book, audience="table")
        note = f"{site.table}notes/{json.loads(site.bot.get(f'{site.api}notes'))['notes'][-1]['id'][-12:]}/"
        site.gm.post(f"{note}save?at=Room+9", text="## Room 9\nEmpty.")
        site.gm.post(f"{note}save", text=book.replace("## Room 3", "## Hall 3"), was_text=book)
        site.player.get(f"{note}?at=Hall+300")

    def move() -> None:
        archive.write(site.gm.get(f"{site.table}campaign.zip"))
        site.gm.upload("/campaigns/import/", "archive", archive.getvalue())
        site.gm.wait_for_job("/campaigns/import/")

    def leave() -> None:
        leaver = site.client(2)
        leaver.post("/account/delete", password=site.keys["password"], strike="on")
        leaver.wait_for_job("/goodbye/")

    def delete() -> None:
        site.gm.post(f"{site.table}settings/delete", name="The Salt Marches")
        site.gm.wait_for_job("/")

    return {
        "Searches that find nothing": lambda: [
            site.gm.get(f"{site.table}history/?q=no+such") for _ in range(9)
        ],
        "Four downloads at once": partial(_at_once, 4, lambda: site.client(0).drain(f"{site.table}log.csv")),
        "Downloading the chronicle": lambda: site.client(0).drain(f"{site.table}chronicle.zip?talk=yes"),
        "Verifying": site.verify,
        "Saving and reading the hardest Markdown": markdown,
        "Adding, editing and reading the longest note": longest_note,
        "Eight 16-megapixel portraits at once": partial(
            _at_once, 8, lambda: site.client(1).upload(f"{site.sheet}portrait", "portrait", png.getvalue())
        ),
        "The largest odds, from 16 clients": partial(_at_once, 16, odds),
        "Making the sample campaign": site.gm.make_sample,
        "Downloading and importing the campaign": move,
        "Importing 1,000 characters of 100 rows": lambda: site.bot.send(
            "POST", f"{site.api}imports?name=party.csv&layout=rows", party
        ).read(),
        **{what: partial(import_vault, site, zipped) for what, zipped in vaults().items()},
        "Deleting an account and striking its words": leave,
        "Deleting the campaign": delete,
    }


def stalls(report: Report, site: Site) -> None:
    """It ends by deleting the site's campaign."""
    other = site.keys["large"]
    roller = Client(site.server.port, other["session"])
    roll = partial(roller.post, f"/c/{other['campaign']}/say", text="d8+d10 vs 2", audience="table")
    for what, job in _jobs(site).items():
        began = time.perf_counter()
        taken = []
        with ThreadPoolExecutor(1) as pool:
            running = pool.submit(job)
            while not (taken and running.done()):
                taken.append(once(roll))
                time.sleep(0.03)
            running.result()
        report.judge(what, max(taken), MOST_MS, "ms", f"over {time.perf_counter() - began:.1f} s")
    report.judge("Peak memory", site.memory("VmHWM"), None, "MiB")
