"""What people feel on a map of 3,000 pixels with 30 faces."""

import re
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from itertools import cycle
from threading import Event

from PIL import Image, ImageFilter

from bench.felt_browser import Tab
from bench.felt_crowd import Table
from bench.report import Report

FACES = 30
SIDE = 3000
TRIES = 5
# Counts the frames, after each move of a finger, in which the face has yet to follow it.
FRAMES_BEHIND = """(piece) => {
  window.behind = 0;
  addEventListener("pointermove", () => {
    const before = piece.style.left;
    const look = (frames) => {
      if (piece.style.left === before && frames < 9) requestAnimationFrame(() => look(frames + 1));
      else behind = Math.max(behind, frames);
    };
    requestAnimationFrame(() => look(1));
  }, true);
}"""
PICTURE_PAINTED = """() => void (window.painted = new Promise((resolve) => {
  const picture = document.getElementById("map-picture");
  const now = () => resolve(performance.timeOrigin + performance.now());
  const paint = () => requestAnimationFrame(() => scheduler.postTask(now, { priority: "user-blocking" }));
  picture.addEventListener("load", () => picture.decode().then(paint), { once: true });
}))"""
LARGE_PICTURE = (
    """fetch(`${document.getElementById("map-picture").src}&full`).then((reply) => reply.blob())"""
)


def _painted_map() -> bytes:
    """A JPEG with detail at every scale, as a painted map has."""
    size = (SIDE, SIDE * 3 // 4)
    bands = [Image.effect_noise((side * 4, side * 3), 60).resize(size) for side in (20, 60, 200)]
    Image.merge("RGB", bands).filter(ImageFilter.SHARPEN).save(data := BytesIO(), "JPEG", quality=90)
    return data.getvalue()


class OnAMap:
    def __init__(
        self, report: Report, judge: Callable[[str, float, float], None], tables: list[Table], tabs: list[Tab]
    ) -> None:
        self.report = report
        self.judge = judge
        self.table, self.other = tables[:2]
        self.tabs = tabs
        self.gm, self.player = tabs[:2]
        self.wren = f"#piece-{self.table.keys['sheets'][0]['key']}"

    def run(self) -> None:
        self._without_one()
        self._lay_out()
        self._drag()
        self._moves()
        self._uncovering()

    def _without_one(self) -> None:
        self.player.open("scene")
        names = self.player.page.evaluate("performance.getEntriesByType('resource').map(({name}) => name)")
        loaded = [name for name in names if re.search(r"/map\.[\w.]*(js|css)$", name)]
        self.report.judge("Map scripts and styles in a visit with no map", len(loaded), 0, "", places=0)
        self.player.leave()

    def _lay_out(self) -> None:
        gm = self.table.site.client(0)
        address = self.table.address
        scene = f"{address}scenes/{self.table.keys['scene']}/"
        cast = len(re.findall(r'<li id="m\w{12}"', gm.text(address)))
        gm.post(f"{scene}cast/add", line=f"Guard x{FACES - cast}: Blades 2d8, Health 5/5")
        picture = re.findall(r'"id": "(\w+)"', gm.upload(f"{address}pictures", "picture", _painted_map()))[0]
        gm.post(f"{scene}map/set", picture=picture, shown=1)
        for number in range(TRIES):
            gm.post(f"{address}pictures/{picture}/cover", x=number / TRIES, y=0, width=0.18, height=0.18)
        for number, key in enumerate(re.findall(r'id="piece-(\w{12})"', gm.text(address))):
            gm.post(f"{scene}places/{key}", x=0.06 + number % 8 / 8, y=0.28 + number // 8 * 0.17)

    def _drag(self) -> None:
        tab = self.player
        tab.open("scene")
        piece = tab.page.locator(self.wren)
        piece.wait_for()
        piece.evaluate(FRAMES_BEHIND)
        box = piece.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        tab.settle()
        with tab.throttled():
            before = tab.requests
            tab.touch("touchStart", x, y)
            for step in [*range(20, 200, 10), *range(200, -1, -10)]:
                tab.touch("touchMove", x + step, y)
                time.sleep(0.03)
            requests = tab.requests - before
            tab.touch("touchEnd")
        self.report.judge(
            "A dragged face behind the finger", tab.page.evaluate("behind"), 1, "frame", places=0
        )
        self.report.judge("Requests during that drag", requests, 0, "", places=0)
        tab.settle()

    def _moves(self) -> None:
        """The second of two taps is timed. While one page watches, the others are bare streams."""
        streams = [self.table.sit(tab.person) for tab in self.tabs]
        actor = self.player
        ground = actor.page.locator("#ground")
        sides = cycle((0.3, 0.7))
        taken = []
        for tab in (self.gm, *self.tabs[2:]):
            tab.open("scene")
            tab.page.locator(self.wren).wait_for()
            times = []
            with tab.throttled():
                for _ in range(TRIES):
                    actor.page.locator(self.wren).tap()
                    times.append(actor.time(ground, self.wren, tab, at=(next(sides), 0.99)))
            taken.append(statistics.median(times))
            tab.leave()
        self.judge("A move, on the slowest of six other pages", max(taken), 1.4)
        for stream in streams:
            stream.close()

    def _uncovering(self) -> None:
        """Another table rolls throughout, and the phone goes on to fetch the large picture."""
        self.gm.open()
        stream = self.other.sit(1)
        over = Event()
        times = []
        with ThreadPoolExecutor(1) as thread, self.player.throttled():
            slowest = thread.submit(self._slowest_roll, over)
            try:
                for _ in range(TRIES):
                    self.player.page.evaluate(PICTURE_PAINTED)
                    self.gm.page.locator(".map-cover").first.click(position={"x": 8, "y": 8})
                    times.append(self.player.page.evaluate("painted") - self.gm.page.evaluate("tapped"))
                    self.player.page.evaluate(LARGE_PICTURE)
                    self.gm.settle()
            finally:
                over.set()
        stream.close()
        self.judge("An uncovered room starts to show on a phone", statistics.median(times), 4)
        self.report.judge("Another table's slowest roll meanwhile", slowest.result(), 150, "ms")
        for tab in self.tabs:
            tab.leave()

    def _slowest_roll(self, over: Event) -> float:
        taken = []
        while not over.wait(0.12):
            start = time.perf_counter()
            self.other.clients[1].post(f"{self.other.address}say", text="1d20", audience="table")
            taken.append((time.perf_counter() - start) * 1000)
        return max(taken)
