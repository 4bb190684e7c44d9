// The one box to write or roll in. The server reads what is typed, and this shows its reading.
import { byId, drawn, on } from "../common/dom.js";
import { post, textOf } from "../common/requests.js";
import { clearError } from "../page/field-errors.js";
import { cameOnline, entryHeard } from "../page/live.js";
import { queueing, settled } from "../page/queue.js";
import { restored } from "../page/values.js";

const SHORT = 200;
const SHORT_MS = 120;
const LONG_MS = 800;
// Offline there is no reading to say which change must be confirmed after a long wait.
const MAY_ROLL = /(^|\[\[)\s*\/(r|table|oracle)|^.{0,30}(d[\d%]|vs ?\d|>=|\d\+[h1])/i;
let timer;
let asked = 0;
let answered = 0;

// The form comes and goes with its reader's role.
const box = () => byId("box");
const reads = (selector) => Boolean(byId("reading")?.querySelector(selector));

function grow() {
  const { style, elements: { text } } = box();
  if (!text.value) return void (text.style.height = "");
  style.minHeight = `${box().offsetHeight}px`; // Or the feed would jump while the text is measured.
  text.style.height = "";
  text.style.height = `${text.scrollHeight}px`;
  style.minHeight = "";
}

function show(markup) {
  const reading = byId("reading");
  if (reading && reading.markup !== markup) reading.innerHTML = reading.markup = markup;
}

async function read() {
  timer = null;
  if (!box()) return;
  const turn = ++asked;
  const body = new URLSearchParams(new FormData(box()));
  const markup = await textOf(post(box().dataset.read, body));
  if (turn < answered) return;
  answered = turn;
  const whisper = /^\s*\/w/i.test(body.get("text")) ? "whisper" : "";
  show(markup ?? `<p class="${whisper}">${whisper && "A whisper. "}No preview while offline.</p>`);
}

// The reading keeps up during the typing, so that there is one to see before Enter is pressed.
function update() {
  if (!box()) return;
  const { value } = box().elements.text;
  grow();
  if (value.trim()) {
    timer ??= setTimeout(read, value.length > SHORT ? LONG_MS : SHORT_MS);
    return;
  }
  clearTimeout(timer);
  timer = null;
  answered = ++asked;
  show("");
}

function sendOnEnter(text, event) {
  // Safari ends a composition before its Enter arrives, and says so only by the key's code.
  if (event.key !== "Enter" || event.isComposing || event.keyCode === 229 || event.shiftKey) return;
  if (matchMedia("(pointer: coarse)").matches && !event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  text.form.requestSubmit();
}

// The server is told what the reading showed, so that nothing is rolled or made open by surprise.
function addReading(change) {
  const { text, to } = Object.fromEntries(change.fields);
  change.fields.push(["shown", reads(".roll") ? "roll" : ""], ["shown", reads(".whisper") ? "secret" : ""]);
  change.label = text.trim().split("\n")[0].slice(0, 40);
  change.isWhisper = to !== "table" || reads(".whisper");
  if (change.isWhisper) change.called = "Your whisper";
  change.roll = reads(".roll") || MAY_ROLL.test(text);
  box().elements.changed.hidden = true;
  update();
}

// A roll's fields are out of sight until the reading is of a roll.
function showRefusedField({ control, problem }) {
  if (!control || control !== box() || !box().elements.text.value) return;
  if (["task", "faces", "changed"].includes(problem?.field)) show(`<p class="roll"></p>`);
  if (problem?.field === "changed") Object.assign(control.elements.changed, { hidden: false }).focus();
}

export function startBox(boxes) {
  on("input", "#box :not([data-pick])", (field) => {
    const { text, changed } = field.form.elements;
    if (field !== changed) changed.hidden = !changed.value;
    clearError(text);
    update();
  });
  on("keydown", "#box-text", sendOnEnter);
  // A phone's keyboard stays up from one post to the next.
  on("mousedown", "#box [type=submit]", (_, event) => event.preventDefault());
  on("htmx:confirm", "#box", (form, event) => {
    if (event.target === form && !form.elements.text.value.trim()) event.preventDefault();
  });
  queueing.listen((change, control) => control === box() && addReading(change));
  settled.listen(showRefusedField);
  restored.listen((field) => field.form === box() && update());
  drawn.listen((root) => root.contains(boxes) && update());
  // The odds follow the scene's difficulty, and the sheet's effects and fumbles.
  entryHeard.listen(() => reads(".roll, .inline") && update());
  cameOnline.listen(update);
  document.fonts.addEventListener("loadingdone", () => box() && grow());
}
