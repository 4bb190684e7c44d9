// Marks in the cast whose turn it is and who has been asked, so that a turn or a call redraws no row.
import { all, byId, drawn } from "../common/dom.js";
import { guardTaps } from "../common/taps.js";
import { entryHeard } from "../page/live.js";
import { refresh } from "../page/parts.js";
import { paneShown, showsPane } from "../table/panes.js";

let scrolledToTurnOf;

function markTurn() {
  const { up } = byId("round").dataset;
  for (const row of all("#stage .member")) {
    const current = up.split(" ").includes(row.id.slice(1)) ? "step" : null;
    if (row.ariaCurrent !== current) row.ariaCurrent = current;
  }
  if (up === scrolledToTurnOf || !showsPane("scene")) return;
  scrolledToTurnOf = up;
  guardTaps();
  requestAnimationFrame(() => all("#stage .member[aria-current]")[0]?.scrollIntoView({ block: "nearest" }));
}

function markAsked() {
  const awaited = all("#calls [data-awaits]").map((form) => form.dataset.awaits);
  for (const tap of all("#stage [data-asks-for]")) {
    tap.classList.toggle("current", awaited.includes(tap.dataset.asksFor));
  }
}

// A plain roll redraws nothing, so the page itself notices the one that ends "Go again".
function endGoingAgain({ dataset: roll }) {
  const { again, after } = byId("up")?.dataset ?? {};
  if (again?.split(" ").includes(roll.characters) && Number(roll.seq) > Number(after)) refresh();
}

export function startCast() {
  entryHeard.listen(endGoingAgain);
  paneShown.listen(markTurn);
  drawn.listen((root) => {
    if (root !== document.body && !root.closest("#stage, #calls")) return;
    markTurn();
    markAsked();
  });
}
