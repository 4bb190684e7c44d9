// One action for one intention: no second tap, and no tap on a button that has only just come under the finger.
import { afterFrame, all, on } from "./dom.js";

const REST_MS = 450;
const HOVER_MS = 60;
const LEAVING_MS = 20000;
const leaving = new WeakSet();
let lastTap;
let placesBefore;

// An animation, because it ends by itself and no redraw removes it. As a delay, it costs no frames.
const rest = (button) =>
  button.animate({ pointerEvents: ["none", "none"] }, { delay: REST_MS, fill: "backwards" });

function buttonsInSight() {
  const places = [];
  for (const button of all("button:not(#feed *, details:not([open]) *)")) {
    // Measuring a button whose layout is being skipped would lay it out.
    if (button.checkVisibility?.({ contentVisibilityAuto: true }) === false) continue;
    const box = button.getBoundingClientRect();
    if (!box.width || box.bottom < 0 || box.top > innerHeight) continue;
    const address = button.closest("[hx-post]")?.getAttribute("hx-post") ??
      (button.matches(".menu > button") ? button.parentNode.id : button.textContent);
    const action = [address, button.name, button.value, button.getAttribute("hx-vals")].join();
    places.push({ button, box, action, key: [action, box.x, box.y].join() });
  }
  return places;
}

function overlap({ box: one }, { box: other }) {
  const across = Math.min(one.right, other.right) - Math.max(one.left, other.left);
  const down = Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top);
  return across > 8 && down > 8;
}

// Rests the buttons that now stand where others stood, and returns them.
function restMoved() {
  if (!placesBefore) return [];
  const before = placesBefore;
  const after = buttonsInSight();
  placesBefore = null;
  const keys = new Set(before.map((place) => place.key));
  const unmoved = new Set(after.map((place) => place.key).filter((key) => keys.has(key)));
  const replaces = (now, then) =>
    then.action !== now.action && !(unmoved.has(then.key) && unmoved.has(now.key)) && overlap(then, now);
  const moved = after.filter((now) => before.some((then) => replaces(now, then))).map((now) => now.button);
  moved.forEach(rest);
  return moved;
}

// Call it just before changing the page. It looks again after the frame, so as not to delay that.
export function guardTaps() {
  if (placesBefore) return;
  placesBefore = buttonsInSight();
  afterFrame(restMoved);
}

// Calls `prepare` when a tap is likely: a mouse has come to rest on the control, or a finger has landed.
export function beforeTap(selector, prepare) {
  let hover;
  document.addEventListener("pointerover", ({ target }) => {
    const control = target.closest(selector);
    clearTimeout(hover);
    if (control) hover = setTimeout(prepare, HOVER_MS, control);
  });
  on("pointerdown", selector, (control) => {
    clearTimeout(hover);
    prepare(control);
  });
}

// A control whose answer is another page takes nothing more while that page loads.
export const isLeaving = (control) => leaving.has(control);

export function leaveBy(control) {
  leaving.add(control);
  setTimeout(() => leaving.delete(control), LEAVING_MS);
}

function judgeTap(event) {
  const button = event.target.closest("button");
  const isTwice = lastTap?.button === button && performance.now() - lastTap.at < REST_MS;
  if (isTwice || (event.detail && restMoved().includes(button))) {
    event.preventDefault();
    event.stopPropagation();
  } else if (button && !button.matches("[data-repeat], .menu > button")) {
    lastTap = { button, at: performance.now() };
    if (event.detail) rest(button);
  }
}

export function startTaps() {
  document.addEventListener("click", judgeTap, { capture: true });
  // Enter in a field clicks its form's button, and after more typing that is a new action.
  document.addEventListener("input", () => (lastTap = null));
  addEventListener("submit", (event) => {
    const form = event.target;
    if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
    if (isLeaving(form)) event.preventDefault();
    else leaveBy(form);
  });
}
