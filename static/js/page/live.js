// Hears of new entries and changed parts: by a stream if it can have one, and otherwise by asking every moment.
import { byId, page, parse, randomId, write } from "../common/dom.js";
import { clearWarnings, warn } from "../common/notices.js";
import { signal } from "../common/signal.js";
import { isStale, leaveFor, refresh, refreshed, takeParts } from "./parts.js";
import { isStuck, outbox, queueChanged, queueing, settled } from "./queue.js";
import { readEvents } from "./stream.js";

// The server greets a stream at once, and pings it every 10 seconds.
const GREETING_MS = 5000;
const SILENCE_MS = 25000;
const POLL_MS = 2000;
const STREAM_AGAIN_MS = 120000;
// HTTP/1.1 allows six connections a host over all windows, and changes need some of them.
const MOST_STREAMS = 3;

const windows = new BroadcastChannel("twofold-streams");
const thisWindow = randomId();
const newerWindows = new Set();
let cursor = Number(page.seq);
let { tally } = page; // How far it has come among the changes that make no entry.
let state = "Joining";
let failures = 0;
let heldBackAt = -Infinity;
// Leaving or deleting the campaign ends the stream before the reply has led home.
let isLeavingCampaign = false;
let connection;
let following;
let timer;

// Sent with each new entry's line for the feed.
export const entryHeard = signal();
// Sent when the server answers again.
export const cameOnline = signal();

export const isOffline = () => state === "Offline";

function show(now = state) {
  state = now;
  const light = byId("link");
  const text = (isStuck() || isStale()) && !isOffline() ? "Waiting" : state;
  write(light, text);
  light.classList.toggle("down", text !== "Live");
}

function later(action, ms) {
  clearTimeout(timer);
  timer = setTimeout(action, ms);
}

function stop() {
  connection?.abort();
  connection = null;
  clearTimeout(timer);
}

function heard(now) {
  if (failures) {
    clearWarnings(":is(.signed-out, .offline)");
    if (outbox.failure) outbox.wake();
    cameOnline.send();
  }
  failures = 0;
  show(now);
}

function lost() {
  stop();
  show("Offline");
  later(connect, Math.min(500 * 2 ** failures++, 5000));
}

function receive({ event, id, data }) {
  if (event === "parts") takeParts(data);
  else if (event === "tally") tally = data;
  else if (event === "reached" || event === "more") cursor = Number(data);
  else if (event === "end" && data !== "signed-out") isLeavingCampaign || location.reload();
  else if (id) {
    cursor = Number(id);
    const entry = parse(data).firstElementChild; // Some entries have no line in the feed.
    if (entry) entryHeard.send(entry);
  }
}

async function read(address, signal, onEvent) {
  following = page.follows;
  const query = new URLSearchParams({ after: cursor, tally, follows: following });
  const reply = await fetch(`${page.table}${address}?${query}`, { headers: { "X-Live": "1" }, signal });
  if (reply.status === 401) warn(await reply.json());
  else if (reply.status === 404) isLeavingCampaign || leaveFor();
  else if (reply.status === 409 || reply.status === 422) location.reload();
  if (!reply.ok) throw reply;
  await readEvents(reply, signal, (event) => {
    receive(event);
    onEvent(event);
  });
}

function pollInstead() {
  heldBackAt = performance.now();
  connect();
}

async function stream(signal) {
  later(pollInstead, GREETING_MS);
  const ended = await read("live", signal, () => {
    heard("Live");
    later(lost, SILENCE_MS);
  }).catch((problem) => problem);
  if (signal.aborted) return;
  if (ended?.status === 429) pollInstead();
  else lost();
}

async function poll(signal) {
  let last;
  later(lost, 2 * GREETING_MS);
  await read("news", signal, ({ event }) => (last = event)).catch(() => (last = null));
  if (signal.aborted) return;
  if (last !== "reached" && last !== "more") return lost();
  heard("Delayed");
  later(connect, last === "more" ? 0 : POLL_MS);
}

const mayStream = () => newerWindows.size < MOST_STREAMS && performance.now() - heldBackAt > STREAM_AGAIN_MS;

function connect() {
  stop();
  if (document.hidden) return show("Joining");
  connection = new AbortController();
  (mayStream() ? stream : poll)(connection.signal);
}

// The windows that were last opened or used hold the streams. Returns whether this one had none.
function claimStream() {
  const wasPolling = !mayStream();
  newerWindows.clear();
  windows.postMessage({ window: thisWindow, claims: true });
  return wasPolling;
}

const giveUpStream = () => windows.postMessage({ window: thisWindow, claims: false });

function hearOtherWindow({ data }) {
  const could = mayStream();
  if (data.claims) newerWindows.add(data.window);
  else newerWindows.delete(data.window);
  if (could !== mayStream() && connection) connect();
}

function followVisibility() {
  if (document.hidden) giveUpStream();
  else claimStream();
  connect();
}

function followNewChoices(seq) {
  show();
  if (seq === undefined || following === page.follows) return;
  // Whatever came since the page was fetched was drawn for its old choices.
  if (cursor > seq) refresh();
  connect();
}

export function startLive() {
  windows.addEventListener("message", hearOtherWindow);
  document.addEventListener("visibilitychange", followVisibility);
  addEventListener("focus", () => claimStream() && connect());
  addEventListener("pagehide", () => {
    giveUpStream();
    stop();
  });
  addEventListener("online", () => {
    heldBackAt = -Infinity;
    connect();
  });
  addEventListener("offline", lost);
  queueing.listen((_, control) => (isLeavingCampaign ||= control.matches("[data-leaves]")));
  settled.listen(({ ok }) => {
    isLeavingCampaign &&= ok;
    if (ok && isOffline() && !connection) connect();
  });
  queueChanged.listen(() => show());
  refreshed.listen(followNewChoices);
  followVisibility();
}
