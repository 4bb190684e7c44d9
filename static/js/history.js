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
  const amendments = new Map(); // By seq, in case a reply that was already on its way holds the old form.
  let asked = Number(document.body.dataset.seq), heard = asked, queue = Promise.resolve();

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
    const reading = scrolledIn() && items().find((item) => item.getBoundingClientRect().top >= fold());
    const top = reading && reading.getBoundingClientRect().top;
    change();
    tidy();
    if (reading) scrollBy(0, shown(seqOf(reading)).getBoundingClientRect().top - top);
  }

  async function between(after, before) {
    const address = `${timeline.dataset.more}&after=${after}&before=${before}`;
    const reply = await twofold.get(address).catch(() => null);
    const markup = reply?.ok ? await reply.text().catch(() => null) : null;
    if (markup !== null) {
      return Object.assign(document.createElement("template"), { innerHTML: markup }).content;
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    return between(after, before);
  }

  async function catchUp() {
    if (asked === heard) return;
    const fresh = await between(asked, (asked = heard) + 1);
    if (!fresh.firstElementChild) return;
    steadily(() => timeline.prepend(fresh));
    newer.hidden = !scrolledIn();
  }

  // A revealed roll takes its old place, unless that is in a part not loaded yet.
  async function admit(seq) {
    if (shown(seq) || seq >= (timeline.dataset.before || Infinity)) return;
    const fresh = await between(seq - 1, seq + 1);
    const above = items().findLast((item) => seqOf(item) > seq);
    if (shown(seq) || above?.nextElementSibling?.matches(".earlier")) return;
    steadily(() => (above ? above.after(fresh) : timeline.prepend(fresh)));
  }

  document.addEventListener("twofold:entry", ({ detail: { entry } }) => {
    if (!timeline.dataset.before) heard = seqOf(entry);
    queue = queue.then(catchUp);
  });

  document.addEventListener("twofold:amended", ({ detail: { amended } }) => {
    steadily(() => amendments.set(seqOf(amended), amended.cloneNode(true)));
    queue = queue.then(() => admit(seqOf(amended)));
  });

  timeline.addEventListener("htmx:afterSwap", tidy);
  newer.addEventListener("click", () => scrollTo(0, 0));
  addEventListener("scroll", () => (newer.hidden ||= !scrolledIn()), { passive: true });
})();
