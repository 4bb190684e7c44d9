// A new character's steps: what is left of the budget, and a first page that makes only one character.
import { all, byId, drawn, on, write } from "../common/dom.js";
import { dropDraft } from "../page/drafts.js";
import { outbox, queueChanged, settled } from "../page/queue.js";
import { restored, TEXT } from "../page/values.js";
import { ratingOf, ratingsShown, rung, spentOn } from "./ladder.js";

const counted = (count, unit) => `${count} ${unit}${count === 1 ? "" : "s"}`;

function describeSpending(row, spent, unit) {
  if (spent > 0) return `${counted(spent, unit)} up`;
  if (spent < 0) return `A weakness: ${counted(-spent, unit)} back`;
  return rung(ratingOf(row)).steps < row.dataset.start ? "A weakness: nothing back" : "As it starts";
}

function showBudget(section) {
  const { budget, unit } = section.dataset;
  let left = Number(budget);
  for (const row of all("[data-start]", section)) {
    const spent = spentOn(row, ratingOf(row));
    left -= spent;
    write(row.querySelector("small"), describeSpending(row, spent, unit));
  }
  section.left = left;
  all(".budget .pip", section).forEach((pip, place) => pip.classList.toggle("on", place < left));
  const status = left < 0 ? `${counted(-left, unit)} too many` : `${counted(left, unit)} left`;
  write(section.querySelector("[role=status]"), status);
}

export function startBudgets() {
  ratingsShown.listen(() => all("[data-budget]").forEach(showBudget));
}

export function startNewCharacter(form) {
  const isFromHere = (change) => change.url.startsWith(location.pathname);
  function showInitial() {
    const [initial = "?"] = form.elements.name.value.trim().toUpperCase();
    write(byId("initial"), initial);
  }
  document.addEventListener("input", showInitial);
  restored.listen(showInitial);
  drawn.listen(showInitial);
  // Choosing a portrait makes the character, who needs a name first.
  on("click", "[name=portrait]", (_, event) => form.reportValidity() || event.preventDefault());
  // So that Back, or a reload, leads to this character and not to another.
  queueChanged.listen(() => {
    const sent = outbox.waiting.find(isFromHere);
    if (sent) history.replaceState(null, "", `?sent=${sent.nonce}`);
  });
  settled.listen(({ change, control, ok }) => {
    if (!ok || !isFromHere(change)) return;
    all(TEXT, form).forEach((field) => dropDraft(field));
    if (!control) location.reload(); // It was sent before a reload, so nothing else leads on.
  });
}
