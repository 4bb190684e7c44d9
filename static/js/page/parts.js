// Puts into the page the parts that a reply or the stream brings, and catches up by fetching the whole page.
import { afterFrame, all, byId, on, page, parse } from "../common/dom.js";
import { warn } from "../common/notices.js";
import { get, parsePage } from "../common/requests.js";
import { signal } from "../common/signal.js";
import { morph } from "./morph.js";
import { rescueAll } from "./rescue.js";
import { restored } from "./values.js";

const RETRY_MS = 2000;
const drawings = new WeakMap(); // For each element that has been redrawn: how far the log had come, and the markup.
let isRefreshing = false;
let isWantedAgain = false;
let hasFailed = false;
let retry;
let drawnFor = addressWithChoices().searchParams;

// Sent with an entry's new drawing, and how far the log had come.
export const entryAmended = signal();
// Sent after each try at catching up, with how far the log had come if it worked.
export const refreshed = signal();

// Whether the page knows that it is out of date.
export const isStale = () => hasFailed;

function drawnAt(element) {
  let newest = Number(page.seq);
  for (let node = element; node; node = node.parentElement) {
    newest = Math.max(newest, drawings.get(node)?.at ?? 0);
  }
  return newest;
}

// A reply and the stream can overtake each other, so an older drawing never covers a newer one.
function draw(fresh, at) {
  const old = byId(fresh.id);
  // `data-version` orders the drawings of what can change with no entry.
  if (!old || at < drawnAt(old) || Number(fresh.dataset.version) < Number(old.dataset.version)) return;
  for (const inner of all("[id]", old)) {
    const newer = drawings.get(inner);
    if (newer?.at > at) {
      fresh.querySelector(`#${CSS.escape(inner.id)}`)?.replaceWith(newer.fresh.cloneNode(true));
    }
  }
  drawings.set(old, { at, fresh: fresh.cloneNode(true) });
  morph(old, fresh);
}

// Draws the parts at the end of a reply, and returns what comes before them.
export function takeParts(markup) {
  if (!markup) refresh();
  const start = markup.indexOf("<template data-parts=");
  if (start < 0) return markup;
  const { dataset, content } = parse(markup.slice(start)).firstElementChild;
  const at = Number(dataset.drawnAt);
  // They were drawn for choices that have since changed.
  if (dataset.parts !== page.follows) refresh();
  else {
    for (const fresh of [...content.children]) {
      if ("gone" in fresh.dataset) refresh();
      else if (fresh.id) draw(fresh, at);
      else if (fresh.dataset.seq) entryAmended.send(fresh, at);
    }
  }
  return markup.slice(0, start);
}

// `data-odds` marks a choice that the server draws the page for, and names any kind of rating that it bears on.
function addressWithChoices() {
  const url = new URL(location);
  for (const field of all("[data-odds]")) {
    if (field.type !== "radio" || field.checked) url.searchParams.set(field.name, field.value);
  }
  return url;
}

// Until the server has worked out a new choice, the odds that it bears on are those of the old one.
function doubtOdds() {
  const chosen = addressWithChoices().searchParams;
  const changed = all("[data-odds]").filter(({ name }) => chosen.get(name) !== drawnFor.get(name));
  for (const kind of ["abilities", "attributes"]) {
    document.body.classList.toggle(`doubts-${kind}`, changed.some((field) => field.dataset.odds === kind));
  }
}

// Goes to an address that the reader may still open. It does not return, since the page is over.
export function leaveFor(address) {
  rescueAll();
  if (address) location.replace(address);
  else location.reload();
}

async function fetchAgain() {
  const url = addressWithChoices();
  const reply = await get(url);
  if (reply.status === 403 || reply.status === 404) {
    return leaveFor(url.pathname === page.table ? "" : page.table);
  }
  if (reply.status >= 500) throw new Error("The server is in trouble.");
  if (!reply.ok) return warn(await reply.json());
  const fresh = parsePage(await reply.text());
  const { seq, follows, character } = fresh.body.dataset;
  for (const region of all("[data-region]", fresh)) draw(region, Number(seq));
  if (character) page.character = character;
  page.follows = follows;
  drawnFor = url.searchParams;
  doubtOdds();
  return Number(seq);
}

export async function refresh() {
  if (!page.table) return;
  doubtOdds();
  isWantedAgain = isRefreshing;
  if (isRefreshing) return;
  isRefreshing = true;
  clearTimeout(retry);
  let seq;
  try {
    seq = await fetchAgain();
    hasFailed = false;
  } catch {
    hasFailed = true;
    retry = setTimeout(refresh, RETRY_MS);
  }
  refreshed.send(seq);
  isRefreshing = false;
  if (isWantedAgain) refresh();
}

// Takes a part that was fetched for new choices, and has the stream follow those. The fields hold them already.
export function takeChosenPart(name, choices, fresh, at) {
  const [shown, query] = page.follows.split("?");
  const names = shown.split(" ").filter((each) => each !== name);
  const chosen = new URLSearchParams(query);
  for (const [key, value] of Object.entries(choices)) chosen.set(key, value);
  page.follows = `${[...names, name].join(" ")}?${chosen}`;
  drawings.delete(byId(fresh.id));
  draw(fresh, at);
  isWantedAgain = isRefreshing; // What is on its way is for the old ones.
  afterFrame(() => refreshed.send(at));
}

export function startParts() {
  on("input", "[data-odds]", refresh);
  restored.listen((field) => "odds" in field.dataset && refresh());
}
