// A link to a note, a scene or a character opens in the table's own pane, so that nobody loses the table.
import { all, byId, drawn, on, page, parse } from "../common/dom.js";
import { warn } from "../common/notices.js";
import { get, NO_ANSWER, parseJson } from "../common/requests.js";
import { signal } from "../common/signal.js";
import { beforeTap, guardTaps } from "../common/taps.js";
import { takeChosenPart } from "../page/parts.js";
import { closePane, openPane, paneShown, showsPane } from "./panes.js";

export const CHOOSING = "notes/";
const LINK = "a[href]:not([data-away], [target])";
const TAP_MS = 1000;
// The places to go back to, each with how far it was scrolled.
const trail = [];
let asked;
let asking;
let isPlaced = false;
let sought = {};

// Sent when the pane has gone to another place.
export const arrived = signal();

const field = (name) => document.querySelector(`#prep > [name=${name}]`);

export const place = () => ({ open: field("open").value, part: field("part").value });

const here = () => ({ ...place(), top: byId("prep-text")?.scrollTop });

// To a height, an id, or else the part that was asked for. Styles that come late call it again, with nothing.
function scrollTo(wanted = sought) {
  const { top, id } = (sought = wanted);
  const text = byId("prep-text");
  if (!text) return;
  const anchor = all("[id]", text).find((each) => each.id === (id ?? text.dataset.chosen));
  for (let fold = anchor; (fold = fold?.parentNode.closest("details"));) fold.open = true;
  const target = anchor?.closest("header > *") ?? anchor;
  const below = target ? target.getBoundingClientRect().top - text.getBoundingClientRect().top : -Infinity;
  text.scrollTop = top ?? Math.max(0, text.scrollTop + below - 12);
  isPlaced = true;
}

async function fetchPane(address) {
  const reply = await get(address).catch(() => null);
  return { reply, markup: await reply?.text().catch(() => null) };
}

// A place is asked for as the pointer nears its link, so the tap itself finds the request under way.
function ask({ open, part = "" }) {
  const address = `${page.table}prep/pane?${new URLSearchParams({ open, part })}`;
  if (asked?.address !== address || performance.now() - asked.at > TAP_MS) {
    asked = { address, at: performance.now(), request: fetchPane(address) };
  }
  return asked.request;
}

// Resolves to whether the pane went there.
async function load(wanted) {
  const choices = { open: wanted.open, part: wanted.part ?? "" };
  const request = (asking = ask(wanted));
  byId("prep").ariaBusy = true;
  const { reply, markup } = await request;
  if (request !== asking) return false;
  asking = asked = null;
  guardTaps(); // While nothing has changed, measuring costs no layout.
  byId("prep").ariaBusy = null;
  if (!reply?.ok || !markup) {
    warn(parseJson(markup) ?? { detail: `It was not opened. ${NO_ANSWER}`, offline: true });
    return false;
  }
  for (const [name, value] of Object.entries(choices)) field(name).value = value;
  // Nothing that was folded, typed or rolled in the last text belongs to this one.
  byId("prep-text")?.replaceChildren();
  takeChosenPart("prep", choices, parse(markup).firstElementChild, Number(reply.headers.get("X-Drawn-At")));
  if (!showsPane("prep")) openPane("prep");
  scrollTo(wanted);
  byId("prep-text").focus({ preventScroll: true });
  arrived.send();
  return true;
}

export async function goTo(wanted) {
  const left = here();
  const isInSight = showsPane("prep") || byId("prep-editor");
  if (!(await load(wanted))) return;
  if (!isInSight) trail.length = 0;
  else if (left.open) trail.push(left);
}

async function goBack() {
  if (trail.length) return (await load(trail.at(-1))) && trail.pop();
  if (byId("prep-editor") && place().open !== CHOOSING) load({ open: CHOOSING });
  else closePane("prep");
}

// The place that a link leads to, if the pane can show it. Only a link in a text leads to a character there.
function placeOf(link) {
  // A pin in a picture is a link of SVG, whose address is not split into parts.
  const url = link instanceof SVGElement ? new URL(link.getAttribute("href"), location) : link;
  const part = new URLSearchParams(url.search).get("at") ?? "";
  if (url.origin !== location.origin) return null;
  if (!url.pathname.startsWith(page.table)) return null;
  const open = url.pathname.slice(page.table.length);
  const [, room] = open.match(/^(notes|scenes|characters)\/[0-9a-f]{12}\/$/) ?? [];
  return room && (room !== "characters" || link.matches(".link")) ? { open, part } : null;
}

function follow(link, event) {
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const id = link.matches('#prep-page [href^="#"]') && decodeURIComponent(link.hash.slice(1));
  if (id) {
    trail.push(here());
    scrollTo({ id });
    // A heading that has the focus offers to start its scene.
    byId(id)?.closest("header")?.focus({ preventScroll: true });
  } else {
    const wanted = placeOf(link);
    if (!wanted) return;
    goTo(wanted);
  }
  event.preventDefault();
}

export function startReading() {
  beforeTap(LINK, (link) => placeOf(link) && ask(placeOf(link)));
  on("click", LINK, follow);
  on("click", "[data-back]", goBack);
  // A pane that is out of sight cannot be measured, nor one whose styles have yet to come.
  const scrollToPlace = () => isPlaced || !showsPane("prep") || scrollTo();
  paneShown.listen(() => document.documentElement.matches(".ready") && scrollToPlace());
  drawn.listen((root) => root === document.body && scrollToPlace());
  on("load", "#prep link", () => scrollTo(), true);
  // The address named a place only to come here. From now on the pane has its own.
  const address = new URL(location);
  for (const name of ["open", "part"]) address.searchParams.delete(name);
  if (address.href !== location.href) history.replaceState(null, "", address);
}
