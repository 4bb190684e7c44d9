// Naming a field so that another page can find it, and reading and setting what it holds.
import { all } from "../common/dom.js";
import { signal } from "../common/signal.js";

// Sent with a field that has been given back some text, from a draft or a refusal.
export const restored = signal();

export const TEXT = "textarea, input:not([type]), input[type=text]";
export const FIELDS = "textarea, select, input:not([type=hidden])";

export const savesItself = (field) => "field" in field.dataset;

// The form that a control belongs to: its own, or the one that it is or stands in.
export const formOf = (control) => control.form ?? control.closest("form");

// What sends a field's value.
export const senderOf = (field) => (savesItself(field) ? field : formOf(field));

const isTicked = (field) => field.type === "checkbox" || field.type === "radio";

// Where a field's value goes, and under what name. A form of controls alone belongs to its page.
export function keyOf(field) {
  const sender = senderOf(field);
  if (!sender) return null;
  const address = sender.getAttribute("hx-post") ?? location.pathname;
  const name = field.dataset.field ?? (isTicked(field) ? `${field.name}=${field.value}` : field.name);
  return [address, sender.getAttribute("id"), name].join();
}

export const fieldWithKey = (key) => key && all(FIELDS).find((field) => keyOf(field) === key);

// What the server drew in a field.
export function startOf(field) {
  if (isTicked(field)) return field.defaultChecked ? "on" : "off";
  if (!field.options) return field.defaultValue;
  return ([...field.options].find((option) => option.defaultSelected) ?? field.options[0])?.value;
}

export function valueOf(field) {
  if (isTicked(field)) return field.checked ? "on" : "off";
  return field.value;
}

// A choice that is no longer offered is dropped. With `data-gone` it stays under that label instead, for the
// server to refuse: a whisper to someone who has left must not turn into an open post.
export function setValue(field, value) {
  if (field.options && ![...field.options].some((option) => option.value === value)) {
    if (!field.dataset.gone) return;
    field.add(new Option(field.dataset.gone, value));
  }
  if (isTicked(field)) field.checked = value === "on";
  // Assigning an equal value would still move the caret in some browsers.
  else if (field.value !== value) field.value = value;
}

export const draftIn = (field) => ({ text: field.value, was: field.defaultValue });

// Gives a field some text back. One that is checked for clashes starts from what its writer last saw.
export function restoreText(field, { text, was }) {
  if (savesItself(field) || "was" in field.dataset) field.defaultValue = was;
  setValue(field, text);
}

export function labelOf(control) {
  const named = control.querySelector(".grow")?.firstChild ?? control.labels?.[0] ?? control;
  return (control.getAttribute("aria-label") ?? named.textContent).trim().split("\n")[0].slice(0, 60);
}
