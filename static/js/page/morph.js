// Redraws part of a page in place, keeping the focus and whatever has been typed, chosen or opened.
import { Idiomorph } from "../../vendor/idiomorph-0.8.0.js";
import { all, drawn, htmx } from "../common/dom.js";
import { guardTaps } from "../common/taps.js";
import { outlastsRedraw } from "./fields.js";
import { rescuing } from "./rescue.js";
import { savesItself, setValue } from "./values.js";

// A field's attributes do not say what it shows, so only markup with none can be passed over.
const STATEFUL = "[data-field], template";

const isSame = (old, fresh) =>
  old.isEqualNode(fresh) && !old.matches?.(STATEFUL) && !old.querySelector?.(STATEFUL);

function isKept(old, fresh) {
  if (old.matches?.("[data-keep]")) return true;
  const isField = old.matches?.("input:not([type=hidden]), textarea, [data-field]");
  if (!isField || old.name !== fresh.name || old.id !== fresh.id) return false;
  if (old.ariaLabel !== fresh.ariaLabel) old.ariaLabel = fresh.ariaLabel; // It may hold a row's name.
  return !savesItself(old) || outlastsRedraw(old, fresh);
}

// What a script or the reader has set, and the server knows nothing of.
function isReadersOwn(attribute, element) {
  if (attribute === "class") return element.matches(".dismissed, .unfolded");
  return ["inert", "open", "style", "tabindex"].includes(attribute);
}

const callbacks = {
  beforeNodeMorphed: (old, fresh) => !isSame(old, fresh) && !isKept(old, fresh),
  beforeNodeRemoved: (old) => old.tagName !== "FIELD-ERROR",
  beforeAttributeUpdated: (attribute, element) => !isReadersOwn(attribute, element),
};

// A list takes its new options, and keeps the one that was chosen.
function keepingChoices(root, redraw) {
  const chosen = all("select:not([hx-post])", root).map((
    select,
  ) => [select, select.id, select.name, select.value]);
  redraw();
  for (const [select, id, name, value] of chosen) {
    if (select.id === id && select.name === name) setValue(select, value);
  }
}

// If the focused control goes, the focus stays in what was around it.
function keepingFocus(root, redraw) {
  const around = [];
  for (let node = document.activeElement; root.contains(node); node = node.parentNode) around.push(node);
  redraw();
  const nearest = document.activeElement === document.body && around.find((node) => node.isConnected);
  if (!nearest) return;
  nearest.tabIndex = Math.max(nearest.tabIndex, -1);
  nearest.focus({ preventScroll: true });
}

export function morph(old, fresh) {
  const parent = old.parentNode;
  guardTaps();
  keepingFocus(old, () => {
    rescuing(old, () => keepingChoices(old, () => Idiomorph.morph(old, fresh, { callbacks })));
    const redrawn = old.isConnected ? old : parent;
    htmx.process(redrawn);
    drawn.send(redrawn);
  });
}
