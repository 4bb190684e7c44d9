"""Every other page, API call and command, on ordinary and on large inputs."""

import re
import secrets
from functools import partial
from itertools import count
from urllib.parse import quote

from bench.client import Client
from bench.features import features
from bench.report import Report
from bench.site import Site, median, once
from tests.process import manage


def _reads(site: Site, busy: Client, large: str) -> dict[str, partial[bytes]]:
    table = site.table
    sheet = site.sheet
    api = site.api
    big = f"{large}characters/{site.keys['large']['sheet']}/"
    pages = {
        "Home": "/",
        "Account": "/account/",
        "Sheet editor": f"{sheet}edit/",
        "Printed sheet": f"{sheet}print/",
        "Character file": f"{sheet}export.json",
        "Party as CSV": f"{table}party.csv",
        "An entry": f"{table}log/50/",
        "People": f"{table}people/",
        "Notes": f"{table}notes/",
        "Game sessions": f"{table}sessions/",
        "Settings": f"{table}settings/",
        "Scenes": f"{table}scenes/",
        "Odds page": "/odds/",
    }
    large_pages = {
        "Home, in 200 campaigns": "/",
        "Table, 500 ratings": big,
        "Table, 500 ratings against rank 2,000": f"{big}?mode=against&against=2000",
        "Editor, 500 ratings": f"{big}edit/",
        "Characters, 50 NPCs and 500 ratings": f"{large}party/",
    }
    calls = {
        "API: odds": f"/api/odds?roll={quote('d8+d10 vs 3')}",
        "API: campaigns": "/api/campaigns",
        "API: sessions": f"/api/campaigns/{site.keys['campaign']}/sessions",
        "API: characters": f"{api}characters",
        "API: log": f"{api}log",
    }
    return {
        what: partial(client.get, path)
        for client, paths in ((site.gm, pages), (busy, large_pages), (site.bot, calls))
        for what, path in paths.items()
    }


def _import(busy: Client, large: str) -> None:
    header = ",".join(["Name", *(f"Skill {chr(97 + n)}" for n in range(20))])
    text = "\n".join([header, *(",".join([f"Extra {n}", *["d8+d10"] * 20]) for n in range(1000))])
    url = f"{large}characters/import/"
    hidden = dict(re.findall(r'name="(once|previewed)" value="([\w-]+)"', busy.posted(url, text=text)))
    busy.post(url, text=text, confirm="yes", **hidden)
    busy.wait_for_job(url)


def _run(site: Site, *command: object) -> None:
    manage(site.data, *command).check_returncode()


def everything_else(report: Report, site: Site) -> None:
    keys = site.keys["large"]
    busy = Client(site.server.port, keys["session"])
    large = f"/c/{keys['campaign']}/"
    for what, read in _reads(site, busy, large).items():
        report.plain(what, median(read, 20))
    names = count()
    call = {
        "character": keys["npcs"],
        "kind": "attribute",
        "rating": "Might",
        "audience": "table",
        "now": "yes",
    }
    changes = {
        "Roll at rank 2,000, opposed": partial(site.roll_by_api, "2000 vs 2000"),
        "API: odds near rank 2,000, uncached": lambda: site.bot.get(
            f"/api/odds?roll=2000vs{1900 + next(names)}"
        ),
        "Roll box reading": partial(site.player.post, f"{site.table}say/read", text="3 vs 2"),
        "Line of text": partial(site.player.post, f"{site.table}say", text="Hello"),
        "Tracker tap": partial(
            site.player.post, f"{site.sheet}rows/{site.keys['rows']['Silver']}/adjust", by=1
        ),
        "New row, 500 ratings": lambda: busy.post(
            f"{large}characters/{keys['sheet']}/rows", kind="ability", name=f"New {next(names)}"
        ),
        "API: new character": lambda: site.bot.post_json(f"{site.api}characters", name=secrets.token_hex(4)),
        "Roll for 50 NPCs at once": partial(busy.post, f"{large}ask", **call),
        "Make the sample campaign": busy.make_sample,
    }
    for what, change in changes.items():
        report.plain(what, median(change, 10))
    report.plain("Preview and import 1,000 characters", once(partial(_import, busy, large)))
    features(report, site)
    for command in (("token", "Pia"), ("adduser", "New"), ("backup", site.data / "copy")):
        report.plain(f"`twofold {command[0]}`", once(partial(_run, site, *command)))
    site.server.terminate()
    report.plain("`twofold serve`, until it answers", once(site.server.start))
