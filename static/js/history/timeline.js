// Keeps the timeline live without moving what is being read. Only the server knows what passes the filters.
import { all, byId, drawn, htmx, on, page, parse } from "../common/dom.js";
import { get, textOf } from "../common/requests.js";
import { entryAmended } from "../page/parts.js";

const RETRY_MS = 2000;
const RESTED_MS = 400; // Safari allows only 100 changes of state in 30 seconds.
const timeline = byId("timeline");
const newer = byId("newer");
const amendments = new Map(); // By seq, in case a reply that was already on its way holds the old form.
let reached = Number(page.seq);
let queue = Promise.resolve();

const seqOf = (item) => Number(item.dataset.seq);
const topOf = (element) => element.getBoundingClientRect().top;
const items = () => all(":scope > [data-seq]", timeline);
const shown = (seq) => timeline.querySelector(`:scope > [data-seq="${seq}"]`);
const barHeight = () => document.querySelector(".top").offsetHeight;
const isScrolledIn = () => topOf(timeline) < barHeight();
const beingRead = () => isScrolledIn() && items().find((item) => topOf(item) >= barHeight());
const addressOf = (after, before) => `${timeline.dataset.more}&after=${after}&before=${before}`;

// Drops whatever stands twice, and puts amended entries in place of their old forms.
function tidy() {
  let section;
  let seq = Infinity;
  for (const item of [...timeline.children]) {
    if (item.dataset.section) {
      if (item.dataset.section === section) item.remove();
      section = item.dataset.section;
    } else if (item.dataset.seq) {
      const amended = amendments.get(seqOf(item));
      if (seqOf(item) >= seq) item.remove();
      else if (amended && amended !== item) item.replaceWith(amended);
      seq = Math.min(seq, seqOf(item));
    }
  }
  htmx.process(timeline);
  drawn.send(timeline);
}

// Makes a change without moving what is being read. Safari has no scroll anchoring of its own.
function steadily(change) {
  const reading = beingRead();
  const top = reading && topOf(reading);
  change();
  tidy();
  if (reading) scrollBy(0, topOf(shown(seqOf(reading))) - top);
}

async function load(address) {
  const markup = await textOf(get(address));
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
  newer.hidden = !isScrolledIn();
}

// A revealed roll takes its old place, unless that is in a part not loaded yet.
async function admit(seq) {
  const above = () => items().findLast((item) => seqOf(item) > seq);
  const isMissing = () => !shown(seq) && !above()?.nextElementSibling?.matches(".earlier");
  if (!isMissing() || seq >= (timeline.dataset.before || Infinity)) return;
  const fresh = await load(addressOf(seq - 1, seq + 1));
  if (isMissing()) steadily(() => (above() ? above().after(fresh) : timeline.prepend(fresh)));
}

// Coming back loads only the first page, so the browser alone cannot find the place again.
function notePlace() {
  const reading = beingRead();
  history.replaceState(reading ? { seq: seqOf(reading), top: topOf(reading) } : null, "");
}

async function returnTo({ seq, top }) {
  const place = () => items().find((item) => seqOf(item) <= seq);
  const hasRoomBelow = () =>
    place() && timeline.getBoundingClientRect().bottom - topOf(place()) > innerHeight;
  const earlier = () => timeline.querySelector(".earlier:last-child");
  while (!hasRoomBelow() && earlier()) {
    const link = earlier();
    link.replaceWith(await load(link.firstElementChild.getAttribute("hx-get")));
    tidy();
  }
  if (place()) scrollBy(0, topOf(place()) - top);
}

export function startTimeline() {
  drawn.listen(({ id, dataset }) => {
    if (id !== "arrivals" || timeline.dataset.before) return;
    const [since, fresh] = [Number(dataset.since), parse(dataset.items)];
    queue = queue.then(() => takeArrivals(since, fresh));
  });
  entryAmended.listen((item) => {
    steadily(() => amendments.set(seqOf(item), item.cloneNode(true)));
    if ("revealed" in item.dataset) queue = queue.then(() => admit(seqOf(item)));
  });
  timeline.addEventListener("htmx:afterSwap", tidy);
  newer.addEventListener("click", () => scrollTo(0, 0));

  let resting;
  addEventListener("scroll", () => {
    newer.hidden ||= !isScrolledIn();
    clearTimeout(resting);
    resting = setTimeout(notePlace, RESTED_MS);
  }, { passive: true });
  on("click", "a", notePlace);
  history.scrollRestoration = "manual";
  if (history.state?.seq) returnTo(history.state);
}

// Empty filters stay out of the address.
export function startFilters(form) {
  form.addEventListener("formdata", ({ formData }) => {
    for (const [name, value] of [...formData]) if (!value) formData.delete(name);
  });
}
