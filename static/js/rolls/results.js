// The card that rises over the sheet with a roll's result or question, and the strip that tells of others' rolls.
import { afterFrame, byId, drawn, htmx, narrow, on, page, parse } from "../common/dom.js";
import { guardTaps } from "../common/taps.js";
import { entryAmended } from "../page/parts.js";
import { outbox } from "../page/queue.js";
import { drawRepliesIn } from "../page/replies.js";
import { addToFeed } from "../story/feed.js";
import { showsPane } from "../table/panes.js";
import { announce, announced, isGrownCall, withdrawn } from "./announcing.js";

const STRIP_MS = 6000;
const result = byId("result");
const strip = byId("strip");
let stripTimer;
let verdict; // The last roll of the reader's character that came unasked, such as a contest's verdict.
let risenEarly;
let lastRow;

const seqOf = (item) => Number(item?.dataset.seq);
const isAsking = () => Boolean(result.querySelector(".ask"));

function raise(item) {
  item.querySelector(".star")?.remove(); // It stays with the story's copy.
  if (!item.querySelector(".dismiss")) item.append(byId("dismiss").content.cloneNode(true));
  // A card alone moves no button that acts, and measuring the page would delay it.
  if (item.matches(".ask") || isAsking() || document.querySelector("#calls > *")) guardTaps();
  result.replaceChildren(item);
  htmx.process(item);
  drawn.send(result);
}

const emptyStrip = () => (strip.title = strip.textContent = "");

function showInStrip(item) {
  // The outcome first, as a long name would fill the line.
  const [outcome, who] = [".verdict strong", "header .grow"].map((part) =>
    item.querySelector(part)?.textContent
  );
  strip.title = strip.textContent = outcome ? `${outcome} · ${who}` : item.dataset.say;
  strip.dataset.told = item.dataset.seq;
  clearTimeout(stripTimer);
  stripTimer = setTimeout(emptyStrip, STRIP_MS);
}

// The stream's copy of one's own roll usually comes a frame or two before the reply.
const isAwaited = (item) =>
  [`${page.table}roll`, `${page.table}aim`].includes(outbox.waiting[0]?.url) && item.matches(".card") &&
  !isAsking() &&
  !showsPane("story");

// It is their character's, or has a result for them to apply.
const isForReader = (item) =>
  item.dataset.characters?.split(" ").includes(page.character) || item.querySelector(".applying");

function showAnnounced(item) {
  if (item.matches(".asked")) return;
  if (item.dataset.seat === page.seat && !item.matches(".outcome")) {
    if (item.dataset.seq && !item.dataset.replied && isAwaited(item)) {
      raise(risenEarly = item.cloneNode(true));
    }
  } else if (isForReader(item) && !isAsking()) {
    guardTaps(); // It comes unasked, perhaps as a finger nears the last card's ✕.
    raise(verdict = item.cloneNode(true));
  } else showInStrip(item);
}

function drawReply(markup) {
  const item = parse(markup).firstElementChild;
  if (seqOf(risenEarly) === seqOf(item)) return;
  const asks = item.matches(".ask");
  if (item.dataset.seq) addToFeed(item);
  item.dataset.replied = "yes";
  if (!asks) announce(item);
  // A contest's verdict may overtake the reply to the roll that decided it.
  raise(seqOf(verdict) > seqOf(item) ? verdict : item);
  if (asks) item.querySelector("button").focus();
}

function dropAmended(item) {
  if (isGrownCall(item)) return;
  const risen = result.querySelector(`[data-seq="${seqOf(item)}"]`);
  const impact = item.querySelector(":scope:not(.void) > .impact");
  // Its result has been applied, which leaves the roll as it was.
  if (impact && risen?.dataset.say === item.dataset.say) {
    return risen.querySelector(".impact").replaceWith(impact.cloneNode(true));
  }
  risen?.remove();
  if (seqOf(verdict) === seqOf(item)) verdict = null;
}

function dismiss(button) {
  guardTaps();
  if (button.closest(".call")) button.closest(".call").classList.add("dismissed");
  else result.replaceChildren();
}

// An answered question or call takes its button with it, so the focus goes back to the last row rolled.
function returnFocus() {
  if (document.activeElement === document.body && lastRow?.isConnected) {
    lastRow.focus({ preventScroll: true });
  }
  if (!document.activeElement.closest("#rise")) lastRow = null;
}

// On a phone the cards lie over the foot of a pane, which needs room to scroll its last rows clear of them.
function makeRoom() {
  const room = narrow.matches ? `${byId("rise").offsetHeight}px` : "";
  for (const id of ["sheet-body", "cast"]) byId(id).style.paddingBottom = room && `max(${room}, 130px)`;
}

// They stand on the line under the sheet, which grows with an error in it.
function standOnAttempt() {
  const heights = new ResizeObserver(([{ borderBoxSize: [{ blockSize }] }]) => {
    byId("rise").style.setProperty("--attempt", `${blockSize}px`);
  });
  drawn.listen(() => byId("attempt") && heights.observe(byId("attempt")));
}

export function startResults() {
  standOnAttempt();
  new ResizeObserver(() => afterFrame(makeRoom)).observe(byId("rise"));
  drawRepliesIn(result, drawReply);
  announced.listen(showAnnounced);
  withdrawn.listen((selector) => strip.matches(selector) && emptyStrip());
  entryAmended.listen(dropAmended);
  drawn.listen(returnFocus);
  on("click", "button.row", (row) => (lastRow = row));
  on("click", "#rise", () => (lastRow ??= document.querySelector("button.row")));
  on("click", ".dismiss", dismiss);
  // A risen card must not cover the field being typed in.
  on("focusin", "#sheet input:not([type=radio])", () => isAsking() || result.replaceChildren());
  document.addEventListener("keydown", ({ key }) => key === "Escape" && result.replaceChildren());
}
