// Keeps the timeline live without moving what is being read. Only the server knows what passes the filters.
(() => {
  // Empty filters stay out of the address.
  document.getElementById("filters").addEventListener("formdata", ({ formData }) => {
    for (const [name, value] of [...formData]) if (!value) formData.delete(name);
  });

  const [timeline, newer] = ["timeline", "newer"].map((id) => document.getElementById(id));
  if (!timeline) return;
  const RETRY_MS = 2000;
  const seqOf = (item) => Number(item.dataset.seq);
  const items = () => [...timeline.querySelectorAll(":scope > [data-seq]")];
  const shown = (seq) => timeline.querySelector(`:scope > [data-seq="${seq}"]`);
  const fold = () => document.querySelector(".top").offsetHeight;
  const scrolledIn = () => timeline.getBoundingClientRect().top < fold();
  const beingRead = () => scrolledIn() && items().find((item) => item.getBoundingClientRect().top >= fold());
  const parse = (markup) => Object.assign(document.createElement("template"), { innerHTML: markup }).content;
  const amendments = new Map(); // By seq, in case a reply that was already on its way holds the old form.
  let reached = Number(document.body.dataset.seq), queue = Promise.resolve();

  function tidy() {
    let stretch, seq = Infinity;
    for (const item of [...timeline.children]) {
      if (item.dataset.stretch) {
        if (item.dataset.stretch === stretch) item.remove();
        stretch = item.dataset.stretch;
      } else if (item.dataset.seq) {
        const amended = amendments.get(seqOf(item));
        if (seqOf(item) >= seq) item.remove();
        else if (amended && amended !== item) item.replaceWith(amended);
        seq = Math.min(seq, seqOf(item));
      }
    }
    htmx.process(timeline);
    htmx.trigger(timeline, "twofold:drawn");
  }

  // Safari has no scroll anchoring of its own.
  function steadily(change) {
    const reading = beingRead(), top = reading && reading.getBoundingClientRect().top;
    change();
    tidy();
    if (reading) scrollBy(0, shown(seqOf(reading)).getBoundingClientRect().top - top);
  }

  const addressOf = (after, before) => `${timeline.dataset.more}&after=${after}&before=${before}`;

  async function load(address) {
    const reply = await twofold.get(address).catch(() => null);
    const markup = reply?.ok ? await reply.text().catch(() => null) : null;
    if (markup !== null) return parse(markup);
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    return load(address);
  }

  // The stream brings the last few entries that match, some of which are here already.
  async function takeArrivals(since, fresh) {
    const unseen = [...fresh.children].filter((item) => seqOf(item) > reached);
    const after = reached;
    reached = Math.max(reached, since, ...unseen.map(seqOf));
    if (since > after) fresh = await load(addressOf(after, reached + 1));
    else if (!unseen.length) return;
    else while (fresh.lastElementChild !== unseen.at(-1)) fresh.lastElementChild.remove();
    if (!fresh.firstElementChild) return;
    steadily(() => timeline.prepend(fresh));
    newer.hidden = !scrolledIn();
  }

  // A revealed roll takes its old place, unless that is in a part not loaded yet.
  async function admit(seq) {
    const above = () => items().findLast((item) => seqOf(item) > seq);
    const missing = () => !shown(seq) && !above()?.nextElementSibling?.matches(".earlier");
    if (!missing() || seq >= (timeline.dataset.before || Infinity)) return;
    const fresh = await load(addressOf(seq - 1, seq + 1));
    if (missing()) steadily(() => (above() ? above().after(fresh) : timeline.prepend(fresh)));
  }

  // Coming back loads only the first page, so the browser alone cannot find the place again.
  function notePlace() {
    const reading = beingRead();
    history.replaceState(
      reading ? { seq: seqOf(reading), top: reading.getBoundingClientRect().top } : null,
      "",
    );
  }

  async function returnTo({ seq, top }) {
    const place = () => items().find((item) => seqOf(item) <= seq);
    const roomBelow = () =>
      timeline.getBoundingClientRect().bottom - place()?.getBoundingClientRect().top > innerHeight;
    for (let earlier; !roomBelow() && (earlier = timeline.querySelector(".earlier:last-child"));) {
      earlier.replaceWith(await load(earlier.firstElementChild.getAttribute("hx-get")));
      tidy();
    }
    if (place()) scrollBy(0, place().getBoundingClientRect().top - top);
  }

  document.addEventListener("twofold:drawn", ({ target }) => {
    if (target.id !== "arrivals" || timeline.dataset.before) return;
    const since = Number(target.dataset.since), fresh = parse(target.dataset.items);
    queue = queue.then(() => takeArrivals(since, fresh));
  });

  document.addEventListener("twofold:amended", ({ detail: { amended } }) => {
    steadily(() => amendments.set(seqOf(amended), amended.cloneNode(true)));
    if ("revealed" in amended.dataset) queue = queue.then(() => admit(seqOf(amended)));
  });

  timeline.addEventListener("htmx:afterSwap", tidy);
  newer.addEventListener("click", () => scrollTo(0, 0));
  let resting;
  addEventListener("scroll", () => {
    newer.hidden ||= !scrolledIn();
    clearTimeout(resting);
    resting = setTimeout(notePlace, 400); // Safari allows only 100 changes of state in 30 seconds.
  }, { passive: true });
  document.addEventListener("click", ({ target }) => target.closest("a") && notePlace());
  history.scrollRestoration = "manual";
  if (history.state?.seq) returnTo(history.state);
})();
