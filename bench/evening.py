"""From an empty site to a first roll, with each adventure that comes with Twofold."""

import json
import re
import statistics
import time
from functools import partial

from bench.client import Client
from bench.report import Report
from bench.site import Site, median, once


def _join(site: Site, invite: str, hero: str) -> None:
    Client(site.server.port).redirect(invite, hero=hero, name=hero)


def first_evening(report: Report, site: Site) -> None:
    visitor = Client(site.server.port)
    for adventure in json.loads(site.bot.get("/api/adventures"))["adventures"]:
        title = adventure["title"]
        began = time.perf_counter()
        people = site.gm.follow_job(site.gm.redirect("/campaigns/adventure", adventure=adventure["id"]))
        report.plain(f"Start {title}, from the page", (time.perf_counter() - began) * 1000)
        by_api = partial(site.bot.post_json, "/api/campaigns", adventure=adventure["id"])
        report.plain("The same, by the API", once(by_api))
        [invite] = set(re.findall(r"/join/[\w-]+/", site.gm.text(people)))
        report.plain("Its invite", median(partial(visitor.get, invite), 20))
        report.plain("Which heroes are free", median(partial(visitor.get, f"{invite}free"), 20))
        heroes = json.loads(visitor.text(f"{invite}free"))
        joins = [once(partial(_join, site, invite, hero)) for hero in heroes]
        report.plain("A guest joins as a hero", statistics.median(joins))
        table = people.removesuffix("people/")
        report.plain("The GM's table, with the first page open", median(partial(site.gm.get, table), 20))
        report.plain("Share it", median(partial(site.gm.drain, f"{table}notes/adventure"), 5))
