// What a tap on the map does: it moves the chosen face, or works the GM's tool, or else points.
import { all, byId, on, write } from "../../common/dom.js";
import { settled } from "../../page/queue.js";
import { canMove, move, pieceOf, placeOf } from "./faces.js";
import { pinAt } from "./pinning.js";
import { point } from "./pointing.js";
import { send } from "./sending.js";
import { mapDrawn, onMap, put } from "./view.js";

// Anything smaller is a slip of the finger.
const LEAST_COVER = 0.005;

// One of "move", "cover" and "pin", or "" while a tap only points.
let doing = "";
let chosen = "";
// The first corner of a cover.
let corner = null;

export const isDoing = (what) => (what ? doing === what : Boolean(doing));

const toolOf = (name) => document.querySelector(`#map-tools [data-tool=${name}]`);

function hint() {
  if (doing === "move") return `Tap where ${pieceOf(chosen).dataset.name} goes`;
  if (doing === "pin") return "Tap where a pin goes, or a pin to take it out";
  if (doing === "cover") {
    return corner ? "Now tap the opposite corner" : "Drag over an area, or tap two corners";
  }
  return "";
}

// A redraw takes these marks away, so they are all set here.
function show() {
  if (!byId("map-hint")) return;
  // The face has left, or the map is no longer a picture.
  if (doing && !(doing === "move" ? canMove(chosen) : toolOf(doing))) return begin("");
  byId("map").dataset.doing = doing;
  write(byId("map-hint"), hint());
  for (const face of all(".piece[data-posts-to], .to-place")) face.ariaPressed = face.dataset.key === chosen;
  // While a tap is wanted for a place, a cover is ground like any other.
  for (const each of all(".map-cover")) each.inert = Boolean(doing);
  for (const row of all("#cast .member")) row.classList.toggle("on-map", row.id === `m${chosen}`);
  byId("map-take-off").style.display = chosen && placeOf(chosen) ? "" : "none";
  if (byId("map-aim")) byId("map-aim").dataset.foe = chosen;
}

export function begin(what, key = "") {
  const hadFocus = document.activeElement.matches("#map-tools *, #map-doing *");
  const wasChosen = pieceOf(chosen);
  [doing, chosen, corner] = [what, key, null];
  draft(null);
  show();
  if (hadFocus) (wasChosen?.style.display ? wasChosen : byId("map-view"))?.focus({ preventScroll: true });
}

function between(one, other) {
  const [x, y] = [Math.min(one.x, other.x), Math.min(one.y, other.y)];
  const size = onMap({ x: Math.abs(one.x - other.x), y: Math.abs(one.y - other.y) });
  return { x, y, width: size.x, height: size.y };
}

// Outlines the cover that is being drawn, or with null nothing.
export function draft(to, from) {
  const outline = byId("map-draft");
  if (!outline) return;
  outline.style.display = to ? "block" : "";
  if (to) put(outline, between(from, to));
}

// Outlines a cover from the corner that was tapped, if one has been.
export const stretch = (to) => corner && draft(to, corner);

export function cover(from, to) {
  const rectangle = between(from, to);
  corner = null;
  show();
  if (Math.min(rectangle.width, rectangle.height) < LEAST_COVER) return draft(null);
  draft(to, from);
  send(toolOf("cover").dataset.postsTo, rectangle, "Cover", { covers: true });
}

export function tapAt(place) {
  if (doing === "move") {
    move(chosen, place);
    begin("");
  } else if (doing === "pin") pinAt(place);
  else if (doing !== "cover") point(place);
  else if (corner) cover(corner, place);
  else {
    corner = place;
    stretch(place);
    show();
  }
}

export function unpin({ dataset: { x, y, target } }) {
  send(toolOf("pin").dataset.postsTo, { x, y, target }, "Take out the pin");
}

function choose(face, { detail }) {
  const { key } = face.dataset;
  if (key === chosen) return begin("");
  begin("move", key);
  // With keys, a face that is not on the map yet goes where the mark is.
  if (!detail && !placeOf(key)) byId("map-view").focus();
}

export function startTapping() {
  on("click", ".piece[data-posts-to], .to-place", choose);
  on("click", "#map-tools [data-tool]", ({ dataset }) => begin(dataset.tool));
  on("click", "#map-done, #ground .piece[data-foe]", () => begin(""));
  on("change", ".cast-as input", () => begin(""));
  on("click", "#map-take-off", () => {
    move(chosen, null);
    begin("");
  });
  // While the Aim card is open, a tap on the map only closes it.
  on("toggle", "#aim", (card) => card.matches(":popover-open") && doing && begin(""), true);
  mapDrawn.listen(show);
  settled.listen(({ change }) => change.covers && !corner && draft(null));
}
