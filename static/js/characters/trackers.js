// Trackers follow the finger: each tap or typed change shows at once what the server is expected to make of it.
import { drawn, on } from "../common/dom.js";
import { clearError } from "../page/field-errors.js";
import { saveField, showGuess } from "../page/fields.js";
import { outbox, queueChanged, queueing } from "../page/queue.js";
import { fieldWithKey } from "../page/values.js";

const fieldIn = (element) => element.closest(".tracker")?.querySelector("input");

// "12" and "=-5" set the value, "-5" and "+2" change it, and "17-4" is a sum.
function guess(field, before, typed) {
  const text = typed.normalize("NFKC").replace(/[−–]/g, "-").replace(/[\s,]/g, "");
  if (!/^=?[-+]?\d+([-+]\d+)*$/.test(text)) return before;
  const start = /^[-+]/.test(text) ? Number(before) : 0;
  const total = text.match(/[-+]?\d+/g).reduce((sum, term) => sum + Number(term), start);
  return String(Math.min(total, Number(field.closest(".tracker").dataset.maximum || Infinity)));
}

function expectChange(change, control) {
  const field = fieldIn(control);
  if (control === field) {
    const { text, was } = change.drafts[change.field];
    showGuess(field, change, guess(field, was, text));
    if (field === document.activeElement) field.select();
  } else if (field) {
    const step = control.value > 0 ? `+${control.value}` : control.value;
    clearError(field);
    showGuess(field, change, guess(field, field.defaultValue, step));
  }
}

function fillBars() {
  for (const { field, shows } of outbox.waiting.filter((change) => change.guessed)) {
    const bar = fieldWithKey(field)?.parentNode.querySelector("progress");
    if (bar) bar.value = Math.max(0, shows) || 0;
  }
}

// Typing "-50" over -50 would leave the field as it was, and so unsent. Another minus sign tells them apart.
function markRetyped(field, { inputType }) {
  const isSame = field.value === field.defaultValue && field.value.startsWith("-");
  if (isSame && inputType?.startsWith("insert")) field.setRangeText("−", 0, 1);
}

export function startTrackers() {
  queueing.listen(expectChange);
  queueChanged.listen(fillBars);
  drawn.listen(fillBars);
  on("input", ".tracker input", markRetyped);
  on("keydown", ".tracker input", (field, { key }) => key === "Enter" && saveField(field));
  // Selected, so that typing "-5" replaces the number.
  on("focusin", ".tracker input", (field) => field.select());
}
