// Editing in the prep pane. The editor stands in front of the text, which goes on being redrawn behind it.
import { byId, drawn, htmx, on, page } from "../../common/dom.js";
import { warn } from "../../common/notices.js";
import { get, NO_ANSWER, parseJson } from "../../common/requests.js";
import { settled } from "../../page/queue.js";
import { told } from "../../page/replies.js";
import { arrived, goTo } from "../reading.js";
import { placeInSight } from "./bookmark.js";

let scrolled = 0;

// A textarea cannot say where a character is drawn, so a copy of it holds only what comes before.
function heightAbove(field, place) {
  const copy = Object.assign(field.cloneNode(), { rows: 1, value: field.value.slice(0, place) });
  field.after(copy);
  const height = copy.scrollHeight - copy.clientHeight;
  copy.remove();
  return height;
}

async function openEditor({ dataset }) {
  const wanted = new URLSearchParams(dataset.edit === "new" ? {} : placeInSight());
  const reply = await get(`${page.table}prep/editor?${wanted}`).catch(() => null);
  const markup = await reply?.text().catch(() => null);
  if (!reply?.ok || !markup) {
    return warn(
      parseJson(markup) ?? { detail: `The editor needs a connection. ${NO_ANSWER}`, offline: true },
    );
  }
  const editor = byId("prep-editor");
  scrolled = byId("prep-text").scrollTop;
  editor.innerHTML = markup;
  htmx.process(editor);
  drawn.send(editor);
  const caret = Number(editor.firstElementChild.dataset.caret);
  const { text } = byId("note-editor").elements;
  text.setSelectionRange(caret, caret);
  text.focus();
  if (caret) text.scrollTop = heightAbove(text, caret);
}

// What was typed and not saved stays as a draft.
function closeEditor() {
  if (!byId("prep-editor").hasChildNodes()) return false;
  byId("prep-editor").replaceChildren();
  return true;
}

function backToText() {
  if (!closeEditor()) return;
  byId("prep-text").scrollTop = scrolled;
  byId("prep-text").focus({ preventScroll: true });
}

export function startEditing() {
  on("click", "#prep [data-edit]", openEditor);
  // After the editor's own listener, which drops the draft.
  on("click", "#prep [data-discard]", () => setTimeout(backToText));
  settled.listen(({ ok, control }) => ok && byId("prep-editor").contains(control) && backToText());
  told.listen(({ "twofold:pasted": pasted }) => pasted && goTo({ open: pasted.open }));
  arrived.listen(() => {
    if (closeEditor()) byId(byId("prep-text").dataset.chosen)?.scrollIntoView();
  });
}
