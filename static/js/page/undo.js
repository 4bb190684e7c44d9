// Offers to undo a change, or tells what else it did, where its reply says so.
import { all, htmx, makeButton } from "../common/dom.js";
import { addNotice, closeButton, makeNotice, removeNotice, warn } from "../common/notices.js";
import { told } from "./replies.js";

const OFFERED_MS = 20000;

function offer({ message, url, replaces }) {
  const undo = makeButton("Undo");
  undo.setAttribute("hx-post", url);
  const notice = makeNotice(message, undo, closeButton());
  notice.addEventListener("click", ({ target }) => target === undo && removeNotice(notice));
  if (replaces) all("#undo > *").find((other) => other.textContent === notice.textContent)?.remove();
  addNotice("undo", notice);
  htmx.process(notice);
  setTimeout(() => notice.matches(":focus-within, :hover") || removeNotice(notice), OFFERED_MS);
}

export function startUndo() {
  told.listen((events) => events["twofold:undo"] && offer(events["twofold:undo"]));
  told.listen((events) => events["twofold:notice"] && warn(events["twofold:notice"]));
}
