// The note editor's toolbar, tags and preview. A field's defaultValue is the text that the edit began from.
import { all, byId, drawn, fire, on } from "../common/dom.js";
import { post } from "../common/requests.js";
import { dropDraft } from "../page/drafts.js";
import { queueing } from "../page/queue.js";
import { restored } from "../page/values.js";

// The table draws an editor whenever one is asked for, so these are those of the present one.
let form, text, tags;

function findEditor() {
  form = byId("note-editor");
  ({ text, tags } = form?.elements ?? {});
}

// As if typed, so that the browser's own Undo takes it back.
function put(words, start, end) {
  text.focus();
  text.setSelectionRange(start, end);
  document.execCommand("insertText", false, words);
}

function surround(before, after) {
  const chosen = text.value.slice(text.selectionStart, text.selectionEnd).trim();
  const start = text.value.indexOf(chosen, text.selectionStart);
  put(before + chosen + after, start, start + chosen.length);
  text.setSelectionRange(start + before.length, start + before.length + chosen.length);
  fire(text, "input");
}

function prefixLines(prefix) {
  const start = text.value.slice(0, text.selectionStart).lastIndexOf("\n") + 1;
  const end = `${text.value}\n`.indexOf("\n", text.selectionEnd);
  const lines = text.value.slice(start, end).split("\n");
  let marked = lines.map((line, place) => prefix.replace("1", place + 1) + line).join("\n");
  // A secret runs on to the next blank line.
  const gap = prefix === "> " && /^\n./.test(text.value.slice(end)) ? "\n" : "";
  if (prefix === "> ") marked = `> [!secret]\n${marked}`;
  put(marked + gap, start, end);
  text.setSelectionRange(start + marked.length, start + marked.length);
}

const tagsTyped = () => tags.value.split(",").map((tag) => tag.trim()).filter(Boolean);
const isSameTag = (one, other) => one.toLowerCase() === other.toLowerCase();

function toggleTag(tag) {
  const others = tagsTyped().filter((each) => !isSameTag(tag, each));
  tags.value = (others.length < tagsTyped().length ? others : [...others, tag]).join(", ");
  fire(tags, "input");
}

function markTags() {
  if (!tags) return;
  for (const button of all("[data-tag]", form)) {
    button.ariaPressed = tagsTyped().some((tag) => isSameTag(tag, button.textContent));
  }
}

async function showPreview(isOn) {
  const preview = byId("preview");
  byId("previewing").ariaPressed = isOn;
  text.parentNode.hidden = isOn;
  preview.hidden = !isOn;
  if (!isOn) return preview.replaceChildren();
  try {
    const reply = await post(
      form.dataset.preview,
      new URLSearchParams({ text: text.value, note: form.dataset.note }),
    );
    if (reply.ok) preview.innerHTML = await reply.text();
    else preview.textContent = (await reply.json()).detail;
  } catch {
    preview.textContent = "The server did not answer, so there is no preview. Your text is kept.";
  }
}

export function startNoteEditor() {
  const checkedForClashes = () => all("[data-was]", form);
  findEditor();
  drawn.listen(findEditor);
  on("click", "#previewing", () => showPreview(byId("preview").hidden));
  on("click", "#note-editor :is(.toolbar :not(#previewing), [type=submit])", () => showPreview(false));
  on("click", "[data-around]", ({ dataset }) => surround(dataset.around, dataset.after));
  on("click", "[data-lines]", ({ dataset }) => prefixLines(dataset.lines));
  on("click", "[data-tag]", (button) => toggleTag(button.textContent));
  on("click", "[data-discard]", () => checkedForClashes().forEach((field) => dropDraft(field)));
  on("input", "#note-editor [name=tags]", markTags);
  restored.listen(markTags);
  drawn.listen(markTags);
  queueing.listen((change, control) => {
    if (!form || control !== form) return;
    for (const field of checkedForClashes()) change.fields.push([`was_${field.name}`, field.defaultValue]);
  });
}
