// Forms and buttons that post: what a change takes out of their fields.
import { all, byId, on } from "../common/dom.js";
import { dropDraft, wholeDraftIn } from "./drafts.js";
import { clearError } from "./field-errors.js";
import { outbox } from "./queue.js";
import { formOf, keyOf, setValue, startOf, TEXT } from "./values.js";

// A choice that is sent as it is made, such as the table's difficulty, takes nothing from the fields beside it.
function fieldsSentBy(control) {
  if (control.matches("input, select")) return [];
  return [formOf(control), byId(control.dataset.asks)].flatMap((form) => [...form?.elements ?? []]);
}

// `data-once` marks a field that is used up by each change, and `data-reset` a form whose text all is.
const isUsedUp = (field) =>
  "once" in field.dataset || (field.matches(TEXT) && field.form.hasAttribute("data-reset"));

function signature(url, fields) {
  const named = fields.map(([name, value]) => [name, value.name ? [value.name, value.size] : value]);
  return JSON.stringify([url, named]);
}

// A form that keeps its text takes no more until it is answered, or it would be sent twice over.
export const waitsForAnswer = (control) => control.matches("form:not([data-reset], [data-repeat])");

// The same tap again, with nothing altered since, is impatience and not a second action.
export function isImpatience(change, control) {
  if (waitsForAnswer(control) && control.matches(".htmx-request")) return true;
  const again = signature(change.url, change.fields);
  return !("repeat" in control.dataset) && outbox.waiting.some((other) => other.again === again);
}

// Gives a change the text that it sends, so that a refusal can hand it back. What is used up is emptied now,
// and not on the reply, so that the next thing can be typed at once.
export function takeForm(change, control) {
  const fields = fieldsSentBy(control).filter((field) => field.name);
  const altered = fields.filter((field) => field.value !== startOf(field));
  const usedUp = altered.filter(isUsedUp);
  const written = altered.filter((field) =>
    isUsedUp(field) || (field.matches(TEXT) && field.form.hasAttribute("hx-post"))
  );
  change.drafts = Object.fromEntries(written.map((field) => [keyOf(field), wholeDraftIn(field)]));
  if (written.length && control.matches("form")) change.called = "What you wrote";
  change.keys = Object.fromEntries(
    fields.filter((field) => field.type !== "hidden" && !field.matches("button")).reverse()
      .map((field) => [field.name, keyOf(field)]),
  );
  change.alteredOdds = usedUp.some((field) => "odds" in field.dataset);
  fields.forEach(clearError);
  written.forEach((field) => dropDraft(field));
  usedUp.forEach((field) => setValue(field, startOf(field)));

  const starts = new Map(usedUp.map((field) => [field.name, startOf(field)]));
  change.again = signature(change.url, change.fields.map(([name, sent]) => [name, starts.get(name) ?? sent]));
  if (control.matches(".adder:focus-within")) control.elements.name.focus();
}

export function startForms() {
  // A row that is typed but not yet added goes in when its page is left by a link.
  on("click", "a[href]:not([target])", () => all(".adder:valid").forEach((adder) => adder.requestSubmit()));
}
