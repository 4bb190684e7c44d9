// Shows each of the person's refusals on this page, and ends one once they have dealt with it.
import { drawn, on } from "../common/dom.js";
import { choicesBeside } from "./drafts.js";
import { clearError } from "./field-errors.js";
import { queueing } from "./queue.js";
import { RefusalView } from "./refusal-view.js";
import { refusals, refusalsChanged } from "./refusals.js";
import { formOf } from "./values.js";

// One that has cost no text goes with its page, once it has stood long enough to be read.
const READ_MS = 3000;
const views = new Map(); // By the refusal's id.
const shownAt = new WeakMap();

function showAll() {
  for (const [id, view] of views) {
    if (refusals().some((refusal) => refusal.id === id)) continue;
    views.delete(id);
    view.remove();
  }
  for (const refusal of refusals()) {
    if (views.has(refusal.id)) continue;
    const view = new RefusalView(refusal);
    views.set(refusal.id, view);
    shownAt.set(view, performance.now());
  }
  for (const view of views.values()) view.show();
}

const viewsWhere = (holds) => [...views.values()].filter(holds);

export function startRefusalViews() {
  refusalsChanged.listen(showAll);
  drawn.listen(showAll);
  on("input", "textarea, input, select", (field) => {
    // A choice beside the text is part of it, so the refusal's copy would now be out of date.
    const isIn = (view) =>
      [view.blamed, ...view.holders, ...view.holders.flatMap(choicesBeside)].includes(field);
    clearError(field);
    for (const view of viewsWhere(isIn)) view.leaveAsDraft();
  });
  on("click", "[data-discard]", (link) => {
    for (const view of viewsWhere((each) => each.holders.some((field) => field.form?.contains(link)))) {
      view.end();
    }
  });
  queueing.listen((_, control) => {
    const form = formOf(control);
    const isSent = (field) => field === control || (form && field.form === form);
    for (const view of viewsWhere((each) => !each.hasText || each.holders.some(isSent))) view.end();
  });
  addEventListener("pagehide", () => {
    const wasRead = (view) => !view.hasText && performance.now() - shownAt.get(view) > READ_MS;
    for (const view of viewsWhere(wasRead)) view.end();
  });
}
