// The feed: a window on the log that reads downward, and takes in new entries and earlier or later pages.
import { afterFrame, drawn, make, makeButton, on, page, parse } from "../common/dom.js";
import { get, textOf } from "../common/requests.js";
import { warnNeedsConnection } from "../page/connection.js";
import { entryHeard } from "../page/live.js";
import { morph } from "../page/morph.js";
import { entryAmended } from "../page/parts.js";
import { paneShown } from "../table/panes.js";
import { offerFolding, startFolding, unfoldFor } from "./folding.js";
import {
  child,
  edge,
  END,
  feed,
  isAbove,
  isInSight,
  isLoaded,
  itemFrom,
  items,
  lastOf,
  placeOf,
  topOf,
} from "./items.js";
import { moved, offerNewest, place, scrollToEnd, startScrolling, steadily } from "./scrolling.js";
import { firstNews, isUnread, openAtNews, passOverNoNews, startUnread } from "./unread.js";

const MOST_ELEMENTS = 2500;
const NEAR_PX = 300;
const REDRAW_MS = 300;
const amendedAt = new Map(); // By call or post, since a reply and the stream can overtake each other.
const arrivals = [];
let arrivalsDuringLoad = null;
let redrawTimer;

const itemsIn = (loaded) => [...loaded.children].filter((item) => item.dataset.seq);

function setEdge(side, from) {
  child(`.${side}`)?.remove();
  if (!from) return;
  const button = Object.assign(makeButton(`Show ${side}`), { className: "quiet small" });
  const line = make("li", { className: side }, button);
  line.dataset.from = from;
  if (side === "earlier") feed.prepend(line);
  else feed.append(line);
}

// Drops items from the end that is further from the reader.
function trim() {
  const elements = feed.getElementsByTagName("*");
  if (elements.length <= MOST_ELEMENTS) return;
  const isPast = isInSight()
    ? place.isAtEnd || feed.scrollTop > feed.scrollHeight / 2
    : place.isAtEnd && !items().slice(0, feed.children.length / 4).some(isUnread);
  const kept = isPast ? items().reverse() : items();
  if (isPast) passOverNoNews(placeOf(kept[Math.floor(kept.length / 2)]));
  steadily(() => {
    while (kept.length > 1 && elements.length > MOST_ELEMENTS * 0.8) kept.pop().remove();
    child(".since:not([data-seq] + .since:has(+ [data-seq]))")?.remove();
    setEdge(isPast ? "earlier" : "later", placeOf(kept.at(-1)));
    child(".earlier + .previously")?.remove();
  });
}

// Returns whether an item belongs in the window. A call that was made before it stands where it was last answered.
function findPlace(item) {
  if (!isLoaded(placeOf(item))) item.dataset.place = lastOf(item);
  return isLoaded(placeOf(item));
}

function insert(item) {
  const next = [...feed.children].find((other) => placeOf(other) > placeOf(item)) ?? child(".later");
  feed.insertBefore(item, next?.previousElementSibling?.matches(".since") ? next.previousSibling : next);
}

function put({ item, amends }) {
  const { seq, call, holds } = item.dataset;
  if (!holds && child(`[data-holds~="${seq}"]`)) return;
  const old = child(call ? `[data-call="${call}"]` : `[data-seq="${seq}"]`);
  if (old && !amends) return;
  // An answer to a call that has scrolled out of sight brings the call along.
  if (old && place.isAtEnd && lastOf(item) > lastOf(old) && isInSight() && isAbove(old)) {
    old.remove();
    item.dataset.place = lastOf(item);
  }
  if (old?.isConnected) {
    item.dataset.place = placeOf(old);
    morph(old, item);
  } else if (findPlace(item)) insert(item);
  else return;
  for (const held of holds?.split(" ") ?? []) child(`[data-seq="${held}"]:not([data-holds])`)?.remove();
}

function putAll(arrived) {
  arrived.forEach(put);
  const inserted = arrived.map(({ item }) => item).filter((item) => item.parentNode === feed);
  if (inserted.length) drawn.send(inserted.length > 1 ? feed : inserted[0]);
  offerFolding();
}

// Loads the "earlier", "later" or "newest" page. What arrives during the request is put in again after it.
async function load(side, button) {
  if (arrivalsDuringLoad) return;
  arrivalsDuringLoad = [];
  const from = edge(side, END);
  const markup = await textOf(get(`${page.table}feed/${side === "later" ? "later?after=" : ""}${from}`));
  const arrived = arrivalsDuringLoad;
  arrivalsDuringLoad = null;
  if (markup === null) return button && warnNeedsConnection(button);
  if (from !== edge(side, END)) return;
  const fresh = parse(markup);
  const hadFocus = child(`.${side}:focus-within`);
  steadily(() => {
    if (side === "newest") {
      feed.replaceChildren();
      place.goToEnd();
      offerNewest(false);
    }
    const newEdge = side === "later" ? side : "earlier";
    setEdge(newEdge, fresh.querySelector(`.${newEdge}`)?.dataset.from);
    putAll([...itemsIn(fresh).map((item) => ({ item })), ...arrived]);
  });
  if (hadFocus) (child(`.${side}`)?.firstElementChild ?? feed).focus({ preventScroll: true });
  trim();
  moved.send(0);
}

// Draws the whole window again, since a name, a face or where a link leads has changed.
async function redraw() {
  if (arrivalsDuringLoad) return redrawSoon();
  const last = Math.max(0, ...items().map(placeOf));
  const fresh = [];
  arrivalsDuringLoad = [];
  for (let after = Math.min(...items().map(placeOf)) - 1; after < last;) {
    const loaded = parse(await textOf(get(`${page.table}feed/later?after=${after}`)) ?? "");
    fresh.push(...itemsIn(loaded));
    after = Number(loaded.querySelector(".later")?.dataset.from ?? END);
  }
  const arrived = arrivalsDuringLoad;
  arrivalsDuringLoad = null;
  const known = fresh.filter((item) => placeOf(item) <= last);
  steadily(() => putAll([...known.map((item) => ({ item, amends: true })), ...arrived]));
  moved.send(0);
}

function redrawSoon() {
  clearTimeout(redrawTimer);
  redrawTimer = setTimeout(redraw, REDRAW_MS);
}

// Moves Previously from where it was delivered to where the last session ended, if the window reaches that far.
function placePreviously(item) {
  item?.remove();
  steadily(() => {
    child(".previously")?.remove();
    if (item && isLoaded(placeOf(item))) insert(item);
  });
}

const goToNewest = (button) => (child(".later") ? load("newest", button) : scrollToEnd());

function takeArrivals() {
  if (!arrivals.length) return;
  const last = Math.max(...items().map(lastOf));
  const arrived = arrivals.splice(0);
  const news = arrived.map(({ item }) => item).filter((item) => lastOf(item) > last);
  const own = news.filter((item) => item.dataset.seat === page.seat && item.matches(".say, .card"));
  own.forEach(unfoldFor);
  steadily(() => putAll(arrived));
  if (isInSight()) {
    const unread = place.isAtEnd && firstNews();
    if (own.length) goToNewest();
    else if (unread && topOf(unread) < 0 && unread.offsetHeight) openAtNews();
  }
  if (news.length && !place.isAtEnd) offerNewest(true);
  trim();
  moved.send(0);
}

// What arrives together is laid out once. A covered feed, or a small line, lets the rest be painted first.
export function addToFeed(item, { amends = false } = {}) {
  if ((item.dataset.for ?? page.seat) !== page.seat) return; // Bookkeeping, which is left to the history.
  arrivalsDuringLoad?.push({ item: item.cloneNode(true), amends });
  arrivals.push({ item: item.cloneNode(true), amends });
  const isUrgent = document.hidden || (isInSight() && !item.matches(".event"));
  (isUrgent ? queueMicrotask : afterFrame)(takeArrivals);
}

function amend(item, at) {
  const { seq, call = seq } = item.dataset;
  if (at < amendedAt.get(call)) return;
  amendedAt.set(call, at);
  if (amendedAt.size > MOST_ELEMENTS) amendedAt.delete(amendedAt.keys().next().value);
  addToFeed(item, { amends: true });
}

function loadNearEdges(scrolled) {
  if (!scrolled) return;
  const below = feed.scrollHeight - feed.clientHeight - feed.scrollTop;
  if (scrolled < 0 && !place.isAtEnd && feed.scrollTop < NEAR_PX && child(".earlier")) load("earlier");
  else if (below < NEAR_PX && child(".later")) load("later");
}

// The item that the address leads to. The address then forgets it, so that a reload opens as usual.
function takeLinkedItem() {
  const seq = Number(new URLSearchParams(location.search).get("at"));
  if (!seq) return null;
  history.replaceState(null, "", location.pathname + location.hash);
  return itemFrom(seq);
}

export function startFeed() {
  entryHeard.listen(addToFeed);
  entryAmended.listen(amend);
  drawn.listen(({ id }) => id === "feed-look" && redrawSoon());
  drawn.listen((part) => part.id === "feed-mark" && placePreviously(part.firstElementChild));
  moved.listen(loadNearEdges);
  paneShown.listen(openAtNews);
  on(
    "click",
    "#feed > :is(.earlier, .later) > button",
    (button) => load(button.parentNode.className, button),
  );
  on("click", "#newest", (button) => {
    feed.focus({ preventScroll: true });
    goToNewest(button);
  });

  items().forEach(findPlace);
  const linked = takeLinkedItem();
  startScrolling();
  startFolding();
  if (linked) unfoldFor(linked);
  startUnread(linked);
}
