"""What people feel, in R: a bare request over the same slow link."""

import re
import shutil
import statistics
from collections.abc import Callable, Collection, Iterable
from itertools import cycle, islice
from urllib.parse import urljoin

from playwright.sync_api import Locator, sync_playwright

from bench.client import Client
from bench.felt_browser import SlowLink, Tab
from bench.felt_crowd import Table
from bench.felt_map import OnAMap
from bench.report import Report
from bench.site import Site, median

TAPS = 11
WATCHED_TAPS = 5
LIVE_ENTRIES = 3000
FIRST_PAINT = """new Promise((resolve) => new PerformanceObserver((seen) => {
  for (const paint of seen.getEntriesByName("first-contentful-paint")) resolve(paint.startTime);
}).observe({type: "paint", buffered: true}))"""
# A script's own requests for news and for the page's icons are not part of loading it.
BYTES = """[...performance.getEntriesByType("navigation"), ...performance.getEntriesByType("resource")]
  .filter(({name}) => !/[.](woff2|png|svg|webmanifest)$|[/]live[?]/.test(name))
  .reduce((sum, each) => sum + each.encodedBodySize, 0)"""

EMPTY_PAGE = """() => {
  document.head.innerHTML = '<meta name="viewport" content="width=device-width">';
  document.body.innerHTML = "<button>Ask</button><p></p>";
  const show = (text) => document.querySelector("p").append(text);
  document.querySelector("button").onclick = () => fetch(location).then((reply) => reply.text()).then(show);
}"""


def _button(tab: Tab, name: str | re.Pattern[str]) -> Locator:
    return tab.page.get_by_role("button", name=name, exact=True).locator("visible=true").first


def _taps(tab: Tab, controls: Iterable[Locator], until: str) -> float:
    return statistics.median(tab.time(each, until) for each in islice(cycle(controls), TAPS))


class Felt:
    def __init__(self, report: Report, site: Site, table: Table, link: SlowLink, tabs: list[Tab]) -> None:
        self.report = report
        self.site = site
        self.table = table
        self.tabs = tabs
        self.gm, self.player = tabs[:2]
        bare = Client(link.port)
        self.r = median(lambda: bare.get("/healthz"), 10)
        report.row("R, a bare request", "", f"{self.r:.0f} ms", "")

    def judge(self, what: str, ms: float, most: float | None) -> None:
        self.report.judge(what, ms / self.r, most, "R", f"{ms:.0f} ms", places=2)

    def _requests(self, act: Callable[[], object]) -> int:
        before = sum(tab.requests for tab in self.tabs)
        act()
        self.gm.page.wait_for_timeout(1000)
        return sum(tab.requests for tab in self.tabs) - before

    def least(self) -> None:
        """What the browser itself takes, which no page can go below."""
        tab = self.player
        with tab.throttled():
            tab.page.goto(urljoin(tab.address, "/healthz"))
            tab.page.evaluate(EMPTY_PAGE)
            taken = _taps(tab, [_button(tab, "Ask")], "p")
        self.judge("Tap to a bare request's answer, on an empty page", taken, None)
        tab.leave()

    def visits(self) -> None:
        """Each player's first visit, with nothing cached, and their second."""
        paints = []
        sizes = []
        for tab in self.tabs[1:]:
            with tab.throttled():
                for _ in range(2):
                    tab.open()
                    paints.append(tab.page.evaluate(FIRST_PAINT))
                    sizes.append(tab.page.evaluate(BYTES))
            tab.leave()
        self.judge("First paint, first visit", statistics.median(paints[::2]), 5)
        self.judge("First paint, later visits", statistics.median(paints[1::2]), 2.5)
        self.report.judge("First visit with gzip, without font and pictures", max(sizes) / 1000, 80, "kB")
        self.gm.open()
        self.report.judge("The same for the GM", self.gm.page.evaluate(BYTES) / 1000, None, "kB")
        self.gm.leave()

    def _difficulties(self, tab: Tab, within: str) -> list[Locator]:
        return [tab.page.locator(f"{within} [name=difficulty][value='{each}']") for each in (3, 2, 4)]

    def _roll(self) -> float:
        """Attributes, since an ability that was fumbled asks a question instead."""
        return _taps(self.player, [self.player.page.locator("#attributes button.row").first], "#result")

    def on_a_phone(self) -> None:
        tab = self.player
        tab.open("sheet")
        with tab.throttled():
            before = tab.requests
            odds = _taps(tab, self._difficulties(tab, "#sheet"), "#abilities li:first-child .chance")
            self.judge("Difficulty to new odds, on the sheet", odds, 0.3)
            self.report.judge("Requests for that", tab.requests - before, 0, "", places=0)
            steps = [_button(tab, "Health down"), _button(tab, "Health up")]
            self.judge("Own tracker tap", _taps(tab, steps, "#sheet .tracker input"), 0.3)
            self.judge("Tap to roll result, on a phone", self._roll(), 1.25)
            panes = [tab.page.locator(f"[data-tab][href='#{each}']") for each in ("scene", "story", "sheet")]
            self.judge("Sheet, Scene and Story, from one to another", _taps(tab, panes, "[data-tab]"), 0.5)
        tab.leave()

    def for_the_gm(self) -> None:
        tab = self.gm
        tab.open()
        with tab.throttled():
            odds = _taps(tab, self._difficulties(tab, "#terms"), ".member:last-child .chance")
            self.judge("Difficulty to new odds, for the GM, before it is saved", odds, 0.3)
            self.judge("Own clock tap", _taps(tab, [tab.page.locator("#clocks .face")], "#clocks .dial"), 0.3)
            might = tab.page.locator(".member.npc [data-roll]", has_text="Might").first
            self.judge("Tap to roll result, for the GM", _taps(tab, [might], "#feed > :last-child"), 1.25)
        tab.leave()

    def following_links(self) -> None:
        """Between two notes that link to each other, which everyone can read."""
        first = self.table.keys["note"]
        for tab, who in ((self.gm, "in the GM's prep"), (self.player, "on a phone")):
            tab.page.goto(f"{tab.address}?open=notes/{first}/#prep")
            tab.page.locator("#link:not(.down)").wait_for(state="attached")
            with tab.throttled():
                taken = _taps(tab, [tab.page.locator("#prep-text a.link").first], "#prep-page .crumbs b")
            self.judge(f"Follow a link, {who}", taken, 1.4)
        self.gm.page.get_by_label("Close the prep").click()
        self.gm.leave()
        self.player.leave()

    def across_the_table(self) -> None:
        """While one page is timed the others are bare streams, so that the server still draws for all."""
        streams = [self.table.sit(tab.person) for tab in self.tabs]
        wren = f"#m{self.table.keys['sheets'][0]['key']} .gauge"
        changes = []
        turns = []

        def timed(actor: Tab, control: Locator, until: str, watcher: Tab) -> float:
            with watcher.throttled():
                return statistics.median(actor.time(control, until, watcher) for _ in range(WATCHED_TAPS))

        self.player.open("sheet")
        self.gm.open()
        for tab in (self.gm, *self.tabs[2:]):
            if tab.person:
                tab.open("scene")
            changes.append(timed(self.player, _button(self.player, "Health down"), wren, tab))
            if tab.person:
                turns.append(timed(self.gm, _button(self.gm, re.compile("^Next")), "#round .now", tab))
                tab.leave()
        turns.append(timed(self.gm, _button(self.gm, re.compile("^Next")), "#round .now", self.player))
        self.judge("A change, on the slowest of six other pages", max(changes), 1.4)
        self.judge("A new turn, on the slowest of six other pages", max(turns), 1.4)
        for stream in streams:
            stream.close()

    def requests(self) -> None:
        for tab in self.tabs[2:]:
            tab.open("sheet")
        count = self._requests(_button(self.player, "Health up").click)
        self.report.judge("Requests across seven pages: a tracker tap", count, 1, "", places=0)
        asked = [sheet["key"] for sheet in self.table.keys["sheets"][:4]]

        def call() -> None:
            """The request that the GM's page would send, for four of the six."""
            form = {"character": asked, "kind": "attribute", "rating": "Might", "audience": "table"}
            self.gm.page.evaluate(
                """([to, values]) => {
                    document.getElementById("add").setAttribute("hx-post", to);
                    htmx.ajax("post", to, { source: "#add", values });
                }""",
                [f"{self.table.address}ask", form],
            )
            for tab in self.tabs[1:5]:
                _button(tab, "Roll Might").click()

        count = self._requests(call)
        self.report.judge("Requests across seven pages: a call with four answers", count, 5, "", places=0)
        for tab in self.tabs:
            tab.leave()

    def long_evening(self) -> None:
        """One tab stays at the end of the feed, and the other is scrolled up."""
        staying, scrolled = self.tabs[1:3]
        staying.open("sheet")
        with staying.throttled():
            before = self._roll()
        scrolled.open("story")
        scrolled.page.evaluate("document.getElementById('feed').scrollBy(0, -400)")
        other = self.site.client(3)
        for number in range(LIVE_ENTRIES - 1):
            other.post(f"{self.table.address}say", text=f"d8+d10 vs {number % 4 + 1}", audience="table")
        other.post(f"{self.table.address}say", text="1d20", audience="table", task="The last of all")
        for tab in (staying, scrolled):
            last = tab.page.locator("#announcer", has_text="The last of all")
            last.wait_for(state="attached", timeout=300_000)
        most = max(tab.page.evaluate("document.querySelectorAll('*').length") for tab in (staying, scrolled))
        what = f"A tab after {LIVE_ENTRIES:,} live entries, scrolled or not"
        self.report.judge(what, most, 5000, "elements")
        scrolled.leave()
        with staying.throttled():
            after = self._roll()
        # A frame more or less is a tenth of it.
        detail = f"{after:.0f} ms; {before:.0f} ms before"
        self.report.judge(
            "Tap to roll result in that tab, against before", after / before, 1.1, "×", detail, 2
        )


def felt(report: Report, site: Site, tables: list[Table], parts: Collection[str]) -> None:
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not chromium:
        raise SystemExit("This needs chromium on PATH, and there is none.")
    args = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
    with SlowLink(site.server.port) as link, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=args)
        run = Felt(report, site, tables[0], link, [Tab(browser, link, site, person) for person in range(7)])
        if "felt" in parts:
            run.visits()
            run.least()
            run.on_a_phone()
            run.for_the_gm()
            run.across_the_table()
            run.requests()
            run.following_links()
            run.long_evening()
        if "map" in parts:
            OnAMap(report, run.judge, tables, run.tabs).run()
