// Pointing at the map. A point that cannot be sent at once is of no use later, so it skips the outbox.
import { byId, make } from "../../common/dom.js";
import { post } from "../../common/requests.js";
import { mapDrawn, put } from "./view.js";

const SHOWN_MS = 3000;
const seen = new Set();

function show(place, name) {
  const marks = byId("map-marks");
  const ring = make("i", { className: "point" }, name && make("small", {}, name));
  ring.dataset.at = `${place.x} ${place.y}`;
  // The pointer's own ring is there already.
  marks.querySelector(`[data-at="${ring.dataset.at}"]`)?.remove();
  put(ring, place);
  marks.append(ring);
  setTimeout(() => ring.remove(), SHOWN_MS);
}

export function point(place) {
  const { postsTo } = byId("map-view").dataset;
  if (!postsTo) return;
  show(place);
  post(postsTo, new URLSearchParams(place)).catch(() => {});
}

function showOthers() {
  for (const [x, y, name, time] of JSON.parse(byId("places")?.dataset.points ?? "[]")) {
    if (!seen.has(name + time)) show({ x, y }, name);
    seen.add(name + time);
  }
}

export function startPointing() {
  mapDrawn.listen(showOthers);
}
