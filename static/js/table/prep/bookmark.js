// Follows which heading a GM is reading, names it over the prep, and has the server remember it.
import { all, byId, drawn, on, page, write } from "../../common/dom.js";
import { csrfToken } from "../../common/requests.js";
import { paneOpened, showsPane } from "../panes.js";
import { arrived, CHOOSING, goTo, place } from "../reading.js";

const PAUSE_MS = 1000;
let unsaved;
let timer;

// The last heading that has come into the top third of the pane.
function headingInSight() {
  const { top, height } = byId("prep-text").getBoundingClientRect();
  const headings = all("#prep-text [data-anchor]");
  const within = (heading) => heading.getBoundingClientRect().top - top;
  // One that was chosen near the end of a text cannot be scrolled to the top.
  const { scrollTop, scrollHeight, dataset } = byId("prep-text");
  const chosen = headings.find((each) => each === document.activeElement) ??
    headings.find((each) => each.dataset.anchor === dataset.chosen);
  if (chosen && within(chosen) >= 0 && scrollTop + height >= scrollHeight - 2) return chosen;
  return headings.findLast((each) => within(each) < height / 3);
}

function nameHeading() {
  if (!byId("prep-at") || !showsPane("prep")) return null;
  const heading = headingInSight();
  const words = heading?.firstElementChild.textContent.trim();
  write(byId("prep-at"), words && words !== byId("prep-at").previousSibling.textContent ? words : "");
  return heading;
}

// The place in sight, which has moved on from the one that was opened if the text has been scrolled.
export const placeInSight = () => ({ ...place(), part: nameHeading()?.dataset.anchor ?? place().part });

function save() {
  clearTimeout(timer);
  if (!unsaved) return;
  const sent = new URLSearchParams({ ...unsaved, csrfmiddlewaretoken: csrfToken() });
  navigator.sendBeacon(`${page.table}prep/bookmark`, sent);
  unsaved = null;
}

function notePlace() {
  unsaved = placeInSight();
  clearTimeout(timer);
  timer = setTimeout(save, PAUSE_MS);
}

function openAtChoices(pane) {
  if (pane !== "prep") return;
  for (const way of all('#to-prep, #closed-panes [data-open="prep"]')) way.hidden = false;
  if (place().open) nameHeading();
  else goTo({ open: CHOOSING });
}

export function startBookmark() {
  on("click", "[data-choose]", () => goTo({ open: CHOOSING }));
  on("scroll", "#prep-text", notePlace, { capture: true, passive: true });
  on("focusin", "#prep-text [data-anchor]", notePlace);
  arrived.listen(notePlace);
  paneOpened.listen(openAtChoices);
  drawn.listen((root) => {
    if (root === document.body && showsPane("prep")) openAtChoices("prep");
    else if (root.id === "prep-page") nameHeading();
  });
  addEventListener("pagehide", save);
}
