// One stream a page. Each entry is announced as an event, and may refresh the page's regions.
(() => {
  const SILENCE_MS = 50000;
  const page = document.body.dataset;
  if (!page.table) return;
  const light = document.getElementById("link");
  const title = document.title;
  let cursor = Number(page.seq),
    source,
    timer,
    failures = 0,
    refreshing = false,
    again = false,
    ended = false;

  // Reads this same page again, so that a region is drawn and authorised in one place.
  twofold.refresh = async () => {
    again = refreshing;
    if (refreshing) return;
    refreshing = true;
    const url = new URL(location), saves = twofold.saves;
    for (const field of document.querySelectorAll("[data-odds]")) {
      if (field.type !== "radio" || field.checked) url.searchParams.set(field.name, field.value);
    }
    try {
      const reply = await twofold.get(url);
      if (reply.status === 403 || reply.status === 404) {
        return location.replace(url.pathname === page.table ? url : page.table);
      }
      if (!reply.ok) return twofold.warn(await reply.json());
      const fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
      if (saves !== twofold.saves) return (again = true);
      for (const region of document.querySelectorAll("[data-region]")) {
        const next = fresh.getElementById(region.id);
        if (next) twofold.morph(region, next);
      }
      document.body.classList.remove("stale");
      page.topics = fresh.body.dataset.topics;
      showCalls();
    } catch {
      document.body.classList.add("stale"); // The odds shown may not be those of the terms chosen.
      failures ||= 1;
    } finally {
      refreshing = false;
      if (again) twofold.refresh();
    }
  };

  const askServer = () => twofold.get(`${page.table}waiting`).catch(() => null);

  function showCalls(count = document.querySelectorAll(".call.own").length) {
    document.title = (count ? "(Your roll) " : "") + title;
  }

  function show(state) {
    light.textContent = state;
    light.classList.toggle("down", state !== "Live");
  }

  function stop() {
    source?.close();
    clearTimeout(timer);
  }

  function later(action, ms) {
    clearTimeout(timer);
    timer = setTimeout(action, ms);
  }

  function heard() {
    if (failures) twofold.refresh();
    failures = 0;
    show("Live");
    later(connect, SILENCE_MS);
  }

  // The stream is the same for everyone, so it cannot redraw a hidden entry; its reader asks for that.
  async function redraw(seq) {
    const reply = await twofold.get(`${page.table}feed/${Number(seq) + 1}`);
    const amended = itemsIn(await reply.text())[0];
    if (amended?.dataset.seq === seq) htmx.trigger(document.body, "twofold:amended", { amended });
  }

  function itemsIn(markup) {
    return Object.assign(document.createElement("template"), { innerHTML: markup }).content.children;
  }

  function receive({ data, lastEventId }) {
    heard();
    cursor = Number(lastEventId);
    const [entry, amended] = itemsIn(data), { target } = entry.dataset;
    const topics = page.topics.split(" ");
    if (
      topics.includes("*") ||
      entry.dataset.touches.split(" ").some((topic) => topic && topics.includes(topic))
    ) twofold.refresh();
    htmx.trigger(document.body, "twofold:entry", { entry });
    if (amended) htmx.trigger(document.body, "twofold:amended", { amended });
    else if (target && document.querySelector(`main [data-seq="${target}"]`)) redraw(target);
  }

  function end({ data: reason }) {
    stop();
    if (reason !== "signed-out") {
      ended = true;
      return location.reload();
    }
    retry();
  }

  async function retry() {
    stop();
    show("Offline");
    later(connect, Math.min(500 * 2 ** failures++, 5000));
    // EventSource hides the status, which tells a lost sign-in or seat from a lost network.
    const reply = await askServer();
    if (reply?.status === 401) twofold.warn(await reply.json());
    else if (reply?.status === 404 || (reply?.ok && (await reply.json()).seq < cursor)) location.reload();
  }

  async function askForCalls() {
    later(askForCalls, 60000);
    const reply = await askServer();
    if (reply?.ok) showCalls((await reply.json()).calls);
  }

  // HTTP/1.1 allows six connections a host over all tabs, so a hidden tab gives its stream up.
  function connect() {
    stop();
    if (ended) return;
    if (document.hidden) return later(askForCalls, 60000);
    source = new EventSource(`${page.table}live?after=${cursor}`);
    source.onmessage = receive;
    source.onerror = retry;
    source.addEventListener("ping", heard);
    source.addEventListener("end", end);
    later(retry, SILENCE_MS);
  }

  function markSeen() {
    if (!document.getElementById("feed") || cursor <= page.seen) return;
    page.seen = cursor;
    navigator.sendBeacon(
      `${page.table}seen`,
      new URLSearchParams({ seq: cursor, csrfmiddlewaretoken: twofold.csrf() }),
    );
  }

  document.addEventListener("visibilitychange", () => {
    if (document.hidden) markSeen();
    else showCalls();
    connect();
  });
  addEventListener("pagehide", () => {
    markSeen();
    stop();
  });
  addEventListener("online", connect);
  addEventListener("offline", retry);
  document.addEventListener("input", ({ target }) => "odds" in target.dataset && twofold.refresh());
  showCalls();
  connect();
})();
