"""Chromium as a slow phone on a slow link, and timing from a tap to the frame that shows its effect."""

import queue
import socket
import socketserver
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from playwright.sync_api import Browser, Locator

from bench.client import CSRF
from bench.site import Site

ROUND_TRIP = 0.150
FINGER_RESTS = 0.060
THROTTLE = 4
PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
LAPTOP = {"viewport": {"width": 1366, "height": 768}}
# An urgent task posted from an animation frame runs once that frame is painted, ahead of the page's own.
STOPWATCH = """
const now = () => performance.timeOrigin + performance.now();
addEventListener("pointerup", (event) => (window.tapped = performance.timeOrigin + event.timeStamp), true);
window.watch = (selector) => {
  const look = () => [...document.querySelectorAll(selector)].map((each) => each.outerHTML).join()
    .replaceAll(/ ?htmx-request| class=""/g, "");
  const before = look(), { promise, resolve, reject } = Promise.withResolvers();
  const observer = new MutationObserver(() => {
    if (look() === before) return;
    observer.disconnect();
    requestAnimationFrame(() => scheduler.postTask(() => resolve(now()), { priority: "user-blocking" }));
  });
  observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  window.painted = promise;
  setTimeout(reject, 20000, new Error(`${selector} did not change.`));
};
"""


class SlowLink(socketserver.ThreadingTCPServer):
    """A proxy on loopback that holds every byte for half the round trip, each way."""

    daemon_threads = True

    def __init__(self, site_port: int) -> None:
        super().__init__(("127.0.0.1", 0), socketserver.BaseRequestHandler)
        self.site_port, self.port = site_port, self.server_address[1]
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def finish_request(self, request: socket.socket, client_address: object) -> None:
        with socket.create_connection(("127.0.0.1", self.site_port)) as site:
            threading.Thread(target=_carry, args=(request, site), daemon=True).start()
            _carry(site, request)

    def server_close(self) -> None:
        self.shutdown()
        super().server_close()


def _carry(source: socket.socket, sink: socket.socket) -> None:
    on_the_way: queue.SimpleQueue[tuple[float, bytes]] = queue.SimpleQueue()

    def take() -> None:
        with suppress(OSError):
            while chunk := source.recv(1 << 16):
                on_the_way.put((time.monotonic() + ROUND_TRIP / 2, chunk))
        on_the_way.put((0, b""))

    threading.Thread(target=take, daemon=True).start()
    with suppress(OSError):
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for due, chunk in iter(on_the_way.get, (0, b"")):
            time.sleep(max(0, due - time.monotonic()))
            sink.sendall(chunk)
        sink.shutdown(socket.SHUT_RDWR)


class Tab:
    """One person's browser: the GM's laptop, or a player's phone."""

    def __init__(self, browser: Browser, link: SlowLink, site: Site, person: int) -> None:
        origin = f"http://127.0.0.1:{link.port}"
        # As over plain HTTP on a home network, where a browser does not ask for brotli.
        gzip = {"Accept-Encoding": "gzip"}
        context = browser.new_context(extra_http_headers=gzip, **PHONE if person else LAPTOP)
        cookies = {"twofold_session": site.keys["sessions"][person], "twofold_csrf": CSRF}
        context.add_cookies([{"name": name, "value": each, "url": origin} for name, each in cookies.items()])
        context.add_init_script(STOPWATCH)
        self.person = person
        self.address = origin + site.table
        self.page = context.new_page()
        self._devtools = context.new_cdp_session(self.page)
        self.requests = 0
        self.page.set_default_timeout(15_000)
        self.page.on("request", self._count)

    def _count(self, request: object) -> None:
        self.requests += 1

    def open(self, pane: str = "") -> None:
        self.leave()
        self.page.goto(f"{self.address}#{pane}")
        self.page.locator("#link:not(.down)").wait_for(state="attached")

    def leave(self) -> None:
        self.page.goto("about:blank")

    @contextmanager
    def throttled(self) -> Iterator[None]:
        """Throttling spins a core, so only one tab at a time can have it."""
        self._devtools.send("Emulation.setCPUThrottlingRate", {"rate": THROTTLE})
        yield
        self._devtools.send("Emulation.setCPUThrottlingRate", {"rate": 1})

    def time(
        self, control: Locator, until: str, on: "Tab | None" = None, at: tuple[float, float] = (0.5, 0.5)
    ) -> float:
        """Milliseconds from a tap here until the elements named by `until` are painted anew."""
        watcher = (on or self).page
        control.scroll_into_view_if_needed()
        box = control.bounding_box()
        watcher.evaluate("watch", until)
        self.page.wait_for_timeout(100)
        self._press(box["x"] + box["width"] * at[0], box["y"] + box["height"] * at[1])
        # Asleep, since asking the page anything would be work for it.
        time.sleep(0.3)
        taken = watcher.evaluate("painted") - self.page.evaluate("tapped")
        self.settle()
        return float(taken)

    def _press(self, x: float, y: float) -> None:
        """A finger rests for a moment. Lifted at once, it would also be timed for landing."""
        if not self.person:
            self.page.mouse.click(x, y, delay=FINGER_RESTS * 1000)
            return
        self.touch("touchStart", x, y)
        time.sleep(FINGER_RESTS)
        self.touch("touchEnd")

    def touch(self, kind: str, *place: float) -> None:
        points = [{"x": place[0], "y": place[1]}] if place else []
        self._devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def settle(self) -> None:
        """Also waits out the moment in which a second tap would count as the same one."""
        self.page.wait_for_function("() => !document.querySelector('.htmx-request')", polling=50)
        self.page.wait_for_timeout(250)
