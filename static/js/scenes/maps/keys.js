// The map by keys. Arrows move the face that has the focus, or else a mark, at which Enter taps.
import { byId, on } from "../../common/dom.js";
import { canMove, drop, hold, placeOf } from "./faces.js";
import { begin, isDoing, stretch, tapAt } from "./tapping.js";
import { bringIntoView, onMap, put, stride, zoomBy } from "./view.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOMS = { "+": 1.4, "=": 1.4, "-": 1 / 1.4, "0": 0 };
const LONG_STRIDE = 5;
let mark = { x: 0.5, y: 0.5 };
let isMovingFace = false;

function step(from, { key, shiftKey }) {
  const [across, down] = ARROWS[key].map((each) => each * (shiftKey ? LONG_STRIDE : 1));
  const to = onMap({ x: from.x + across * stride().x, y: from.y + down * stride().y });
  bringIntoView(to);
  return to;
}

function takeKey(view, event) {
  const { key, target } = event;
  const face = target.dataset.key;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (key in ZOOMS) zoomBy(ZOOMS[key], placeOf(face) ?? mark);
  else if (key in ARROWS && canMove(face)) {
    isMovingFace = true;
    hold(face, step(placeOf(face), event));
  } else if (key in ARROWS) {
    view.focus();
    mark = step(placeOf(face) ?? mark, event);
    put(byId("map-cursor"), mark);
    stretch(mark);
  } else if (target === view && (key === "Enter" || key === " ")) event.repeat || tapAt(mark);
  else return;
  event.preventDefault();
}

// A key that is held down makes one move, as it comes up.
function endMove() {
  if (isMovingFace) drop();
  isMovingFace = false;
}

// The view does not scroll, so whatever Tab reaches is brought into it.
function showFocus(control) {
  const place = placeOf(control.dataset.key) ??
    { x: Number(control.dataset.x), y: Number(control.dataset.y) };
  if (control.matches(":focus-visible")) bringIntoView(place);
}

export function startMapKeys() {
  on("keydown", "#map-view", takeKey);
  on("keydown", "#map", (_, { key }) => key === "Escape" && isDoing() && begin(""));
  on("keyup", "#map-view", endMove);
  on("focusout", "#map-view", endMove);
  on("focusin", "#ground :is(button, a)", showFocus);
}
