// Fingers and the mouse on the map: a drag moves a face, draws a cover or pans, and a pinch or the wheel zooms.
import { byId, on } from "../../common/dom.js";
import { drop, hold, letGo, placeOf } from "./faces.js";
import { begin, cover, draft, isDoing, stretch, tapAt, unpin } from "./tapping.js";
import { onMap, panBy, placeAt, zoomBy } from "./view.js";

const SLOP_PX = 6;
// Each pointer that is down, with its latest event.
const pointers = new Map();
// What the first pointer is doing: its first event, whether it has moved, and how it goes on and ends.
let drag = null;
// The click that follows may only be the end of a drag, or the closing of a pop-up.
let wasDragged = false;
let closesPopUp = false;

function isOverView({ clientX, clientY }) {
  const { left, right, top, bottom } = byId("map-view").getBoundingClientRect();
  return left <= clientX && clientX <= right && top <= clientY && clientY <= bottom;
}

// The face keeps its distance from the finger, unless it is being brought onto the map.
function carrying(key, event) {
  const finger = placeAt(event);
  const standing = placeOf(key);
  const { x, y } = standing ?? finger;
  return {
    go(now) {
      const at = placeAt(now);
      hold(key, { x: x + at.x - finger.x, y: y + at.y - finger.y });
    },
    end(last) {
      if (standing || isOverView(last)) drop();
      else letGo();
      begin("");
    },
    cancel: letGo,
  };
}

function covering(event) {
  const from = onMap(placeAt(event));
  return {
    go: (now) => draft(onMap(placeAt(now)), from),
    end: (last) => isDoing("cover") && cover(from, onMap(placeAt(last))),
    cancel: () => draft(null),
  };
}

const panning = () => ({
  go: (now, before) => panBy(now.clientX - before.clientX, now.clientY - before.clientY),
});

function press(_, event) {
  if (event.button) return;
  if (event.isPrimary) pointers.clear();
  pointers.set(event.pointerId, event);
  wasDragged = pointers.size > 1;
  closesPopUp = Boolean(document.querySelector(".dialog:popover-open, .panel:popover-open"));
  drag?.cancel?.();
  const face = event.target.closest(".piece[data-posts-to], .to-place");
  if (pointers.size > 1) drag = null;
  else if (face) drag = { first: event, ...carrying(face.dataset.key, event) };
  else drag = { first: event, ...(isDoing("cover") ? covering(event) : panning()) };
}

const distance = (one, other) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);

// The map grows about the middle of two fingers, and follows it.
function pinch(now, before) {
  const other = [...pointers.values()].find(({ pointerId }) => pointerId !== now.pointerId);
  const middle = (one) => ({
    clientX: (one.clientX + other.clientX) / 2,
    clientY: (one.clientY + other.clientY) / 2,
  });
  zoomBy(distance(now, other) / (distance(before, other) || 1), placeAt(middle(before)));
  panBy(middle(now).clientX - middle(before).clientX, middle(now).clientY - middle(before).clientY);
}

// Between a cover's two taps, its outline follows the mouse.
const stretchTo = (event) => isDoing("cover") && stretch(onMap(placeAt(event)));

function follow(event) {
  if (!byId("map-view")) return;
  const before = pointers.get(event.pointerId);
  if (!before) return stretchTo(event);
  pointers.set(event.pointerId, event);
  if (pointers.size > 1) return pinch(event, before);
  if (!drag || (!drag.hasMoved && distance(event, drag.first) < SLOP_PX)) return;
  drag.hasMoved = wasDragged = true;
  drag.go(event, before);
}

function release(event) {
  if (!pointers.delete(event.pointerId)) return;
  if (drag?.hasMoved && event.type === "pointerup" && byId("map-view")) drag.end?.(event);
  else if (drag?.hasMoved) drag.cancel?.();
  drag = null;
}

// Faces, covers and pins take their own taps, unless one is wanted for a place.
function judgeClick(_, event) {
  const control = event.target.closest("button, a");
  const isByKey = !event.detail;
  const isTap = isByKey || (!wasDragged && (!closesPopUp || control?.matches(".piece, .to-place")));
  const isControls = isByKey || control?.matches(".piece, .to-place") || (control && !isDoing());
  if (isTap && isDoing("pin") && control?.matches(".pin")) unpin(control);
  else if (isTap && isControls) return;
  else if (isTap) tapAt(onMap(placeAt(event)));
  event.preventDefault();
  event.stopPropagation();
}

function wheel(event) {
  event.preventDefault();
  const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
  // A trackpad's pinch comes as a wheel with Ctrl, in much smaller steps.
  zoomBy(Math.exp(-pixels / (event.ctrlKey ? 100 : 400)), placeAt(event));
}

export function startGestures(map) {
  on("pointerdown", "#map-view, .to-place", press);
  addEventListener("pointermove", follow);
  addEventListener("pointerup", release);
  addEventListener("pointercancel", release);
  on("click", "#map-view, .to-place", judgeClick, true);
  // On the map alone, since a listener that may stop a scroll slows every scroll beneath it.
  map.addEventListener("wheel", (event) => event.target.closest("#map-view") && wheel(event), {
    passive: false,
  });
}
