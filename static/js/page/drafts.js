// Text that is typed but not yet in the outbox is kept in the browser, and comes back with its field.
import { all, drawn, on, page } from "../common/dom.js";
import { accountStorage } from "../common/storage.js";
import { openTabs, thisTab } from "../common/tabs.js";
import { isDurable } from "./queue.js";
import { TabDrafts } from "./tab-drafts.js";
import {
  draftIn,
  keyOf,
  restored,
  restoreText,
  savesItself,
  senderOf,
  setValue,
  startOf,
  TEXT,
  valueOf,
} from "./values.js";

// The audience of rolls belongs to the whole page.
const CHOICES = "select:not(.audience), [type=checkbox], [type=radio]";
const storage = accountStorage("draft");
const drafts = new TabDrafts(storage, thisTab);
const filledFor = new WeakMap(); // The key that each field had when it was last looked at.
const unsent = new WeakSet(); // The fields that hold a draft.

export const holdsDraft = (field) => unsent.has(field);

export const hasAnyDraft = () => storage.keys().length > 0;

// `data-fleeting` marks text that is right only for the moment, such as the faces of real dice.
function keepsDrafts(field) {
  const sender = senderOf(field);
  if (!sender || !page.table || !field.matches(TEXT) || "fleeting" in field.dataset) return false;
  return sender.hasAttribute("hx-post") ? isDurable(sender) : "once" in field.dataset;
}

// A text is never parted from the choices beside it, or a whisper could come back as an open post.
export const choicesBeside = (field) =>
  savesItself(field) || !field.form?.hasAttribute("hx-post") || "once" in field.dataset
    ? []
    : [...field.form.elements].filter((each) => each.matches(CHOICES));

export function wholeDraftIn(field) {
  const choices = choicesBeside(field).map((choice) => [keyOf(choice), valueOf(choice)]);
  return { ...draftIn(field), choices: Object.fromEntries(choices) };
}

// Whether something has been chosen beside a field that this draft would undo.
export const hasOtherChoices = (field, { choices = {} }) =>
  choicesBeside(field).some((choice) => ![startOf(choice), choices[keyOf(choice)]].includes(valueOf(choice)));

export function restoreDraft(field, draft) {
  for (const choice of choicesBeside(field)) {
    const value = draft.choices?.[keyOf(choice)];
    if (value !== undefined) setValue(choice, value);
  }
  restoreText(field, draft);
}

export function keepDraft(field) {
  if (!keepsDrafts(field)) return;
  if (field.value === field.defaultValue) return dropDraft(field);
  drafts.set(keyOf(field), wholeDraftIn(field));
  unsent.add(field);
}

export function dropDraft(field, key = keyOf(field)) {
  drafts.remove(key);
  unsent.delete(field);
}

function fill(field) {
  const draft = drafts.get(keyOf(field));
  if (!draft || field.value !== field.defaultValue) return;
  if (draft.text === field.value) return dropDraft(field);
  restoreDraft(field, draft);
  unsent.add(field);
  field.closest("details")?.setAttribute("open", "");
  restored.send(field);
}

async function adoptFromClosedTabs(fields) {
  const keys = drafts.keysOfOthers();
  const wanted = fields.filter((field) => keys.has(keyOf(field)));
  if (!wanted.length) return;
  const open = await openTabs();
  for (const field of wanted.filter((each) => each.isConnected && each.value === each.defaultValue)) {
    drafts.adopt(keyOf(field), open);
    fill(field);
  }
}

function fillNewFields(root) {
  const fields = all(TEXT, root).filter((field) =>
    filledFor.get(field) !== keyOf(field) && keepsDrafts(field)
  );
  if (!fields.length) return;
  for (const field of fields) {
    filledFor.set(field, keyOf(field));
    fill(field);
  }
  adoptFromClosedTabs(fields);
}

export function startDrafts() {
  on("input", "textarea, input, select", (field) => {
    keepDraft(field);
    if (!field.matches(TEXT)) [...field.form?.elements ?? []].filter(holdsDraft).forEach(keepDraft);
  });
  drawn.listen(fillNewFields);
  // Another tab takes this one for closed, and its drafts for its own, if this one is slow to answer.
  addEventListener("pagehide", () => all(TEXT).filter(holdsDraft).forEach(keepDraft));
}
