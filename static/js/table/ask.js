// The GM's Ask card. Any button with `data-ask` opens it, filled in from that button's other data.
import { all, byId, drawn, on, write } from "../common/dom.js";
import { clearError } from "../page/field-errors.js";
import { settled } from "../page/queue.js";
import { startOf } from "../page/values.js";
import { ratingOf, showOdds } from "./ask-odds.js";

const COUNTS = ["three", "four", "five", "six", "seven", "eight", "nine"];
const LONGEST_NAME = 9; // That the button has room for.
const FOR_ONE_CALL = ["small", "large", "pips", "on", "versus", "their_rating", "their_pips"];
const card = byId("ask-card");
const fields = card?.elements;

const faces = () => all(".face", card);
const ticked = () => faces().filter(({ control }) => control.checked && !control.disabled);

function listedAs(name, kind) {
  const named = [...fields.listed.options].filter(({ value, text }) =>
    value && text.toLowerCase() === name.trim().toLowerCase()
  );
  return (named.find(({ value }) => value.startsWith(`${kind}:`)) ?? named[0])?.value;
}

function chosenRating() {
  const { listed, rating } = fields;
  const chosen = listed.value || listedAs(rating.value);
  if (!chosen) return { kind: listed.selectedOptions[0].dataset.kind, name: rating.value.trim() };
  const [kind, ...name] = chosen.split(":");
  return { kind, name: name.join(":") };
}

const isContest = () =>
  chosenRating().kind === "attribute" && !/^(target|against)$/.test(fields.versus.value);

function labels() {
  const asked = ticked();
  if (isContest()) return ["Ask both", "Roll for both"];
  if (asked.length === 1) {
    const name = asked[0].control.ariaLabel;
    return [`Ask ${name.length > LONGEST_NAME ? "them" : name}`, "Roll for them"];
  }
  if (asked.length < 3) return [asked.length ? "Ask both" : "Ask", "Roll for them"];
  const isEveryone = faces().every((face) => asked.includes(face) || !face.matches(".usual"));
  return [`Ask ${isEveryone ? "all" : "these"} ${COUNTS[asked.length - 3] ?? asked.length}`, "Roll for them"];
}

// `tapped` is the face that was just ticked, which in a contest takes the place of any other.
function showFaces(rating, tapped) {
  for (const face of faces()) {
    const isRival = isContest() && face.control.value === fields.versus.value;
    face.control.disabled = isRival || !ratingOf(face, rating);
  }
  if (!isContest()) return;
  const side = tapped ?? ticked()[0];
  for (const face of faces()) face.control.checked = face === side;
}

function show(tapped) {
  if (!fields.listed) return card.hidePopover(); // Its reader no longer runs the game.
  const rating = chosenRating();
  const clock = byId("ask-clock");
  card.dataset.kind = rating.kind;
  card.toggleAttribute("data-contest", isContest());
  // An ability has no contest, whoever was chosen for an attribute.
  fields.versus.disabled = rating.kind !== "attribute";
  fields.rating.hidden = Boolean(fields.listed.value);
  showFaces(rating, tapped);
  write(byId("ask-against-label"), fields.versus.value === "against" ? "Against" : "Target");
  const fills = clock.value && !isContest() && `Fills ${clock.selectedOptions[0].text}`;
  write(card.querySelector("summary span"), fills || "Bonus, clock or contest");
  labels().forEach((label, place) => {
    const button = byId(["ask-send", "ask-now"][place]);
    write(button, label);
    button.disabled = !ticked().length;
  });
  showOdds(card, rating);
}

// The rating, the audience and the clock stay as they were, unless the button names a rating.
function fill({ rating, kind, difficulty, target, against, task, who }) {
  for (const name of FOR_ONE_CALL) fields[name].value = startOf(fields[name]);
  if (rating) {
    const listed = listedAs(rating, kind ?? (target || against ? "attribute" : "ability"));
    fields.listed.value = listed ?? "";
    fields.rating.value = listed ? "" : rating;
  }
  fields.difficulty.value = document.querySelector("#terms :checked")?.value ?? 2;
  if (difficulty) fields.difficulty.value = difficulty;
  fields.against.value = against ?? target ?? byId("terms").dataset.target;
  if (against) fields.versus.value = "against";
  if (rating || task) fields.task.value = task ?? "";
  for (const face of faces()) {
    face.control.checked = who ? who.split(" ").includes(face.control.value) : face.matches(".usual");
  }
  byId("ask-further").open = false;
  [...fields].forEach(clearError);
}

function open({ dataset }) {
  if (!fields.listed) return;
  // A card that was closed with a task in it opens as it was left.
  if (dataset.rating || dataset.task || dataset.who || !fields.task.value) fill(dataset);
  card.showPopover();
  show();
  // Not a text field, which on a phone would raise the keyboard over the faces.
  (dataset.rating ? byId("ask-send") : fields.listed).focus();
}

function tickOnly({ dataset }) {
  for (const { control } of faces()) control.checked = control.value === dataset.only;
  show();
}

// "As last time" is one more button that fills the card in.
function offerAgain(sent) {
  const [kind, ...name] = sent.get("listed").split(":");
  const versus = sent.get("versus") ?? "target";
  const again = byId("ask-again");
  again.hidden = !/^(target|against)$/.test(versus);
  Object.assign(again.dataset, {
    rating: name.join(":") || sent.get("rating"),
    kind,
    difficulty: sent.get("difficulty") ?? "",
    task: sent.get("task"),
    who: sent.getAll("character").join(" "),
  });
  delete again.dataset.against;
  again.dataset[versus === "against" ? versus : "target"] = sent.get("against");
}

function finish({ change, control, ok }) {
  if (!ok || control !== card) return;
  const sent = new URLSearchParams(change.fields);
  if (fields.task?.value === sent.get("task")) fields.task.value = "";
  offerAgain(sent);
}

export function startAskCard() {
  on("click", "[data-ask]", open);
  on("click", "#ask-card [data-only]", tickOnly);
  on("input", "#ask-card", (_, { target }) => {
    show(target.checked ? target.closest(".face") : null);
    if (target === fields.listed && !target.value) fields.rating.focus();
  });
  // A refusal opens it too.
  card.addEventListener("toggle", ({ newState }) => newState === "open" && show());
  drawn.listen((root) => card.matches(":popover-open") && card.contains(root) && show());
  settled.listen(finish);
}
