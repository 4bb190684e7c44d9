// Offers titles after "[[" in a field marked data-links, people after "@" in one marked data-people, and the rest
// of a command after "/" in one marked data-commands.
import { byId, fire, make, on, page } from "../common/dom.js";
import { place } from "../common/popups.js";
import { get, jsonOf } from "../common/requests.js";

// By the mark on a field: how the thing begins, where its suggestions come from, and what a chosen one types.
const KINDS = {
  links: { begins: /\[\[([^[\]|/\n][^[\]|\n]{0,79})?$/, from: "notes/names", typed: (name) => `[[${name}]]` },
  people: {
    begins: /(?<![^\s(“"])@([^\s@][^\n@]{0,29})?$/,
    from: "say/people",
    typed: (name) => `@${name} `,
  },
  commands: {
    begins: /^\/(\w*|table .{0,80}|oracle \w* ?\w*)$/i,
    from: "say/commands",
    typed: (line) => line,
  },
};
const PAUSE_MS = 80;
const list = make("div", {
  id: "suggestions",
  className: "panel index",
  role: "listbox",
  popover: "manual",
  ariaLabel: "Suggestions",
});
let field;
let request;
let timer;

// The link, mention or command that is being typed at the caret: its match, with its kind.
function begunInField() {
  const before = field.value.slice(0, field.selectionStart);
  for (const [mark, kind] of Object.entries(KINDS)) {
    const begun = mark in field.dataset && before.match(kind.begins);
    if (begun) return Object.assign(begun, { kind });
  }
}

const marked = () => list.querySelector("[aria-selected=true]");

function stopAsking() {
  clearTimeout(timer);
  request?.abort();
}

function close() {
  stopAsking();
  list.remove();
  for (const name of ["aria-controls", "aria-activedescendant"]) field?.removeAttribute(name);
}

function mark(option) {
  for (const each of list.children) each.ariaSelected = each === option;
  field.setAttribute("aria-activedescendant", option.id);
  option.scrollIntoView({ block: "nearest" });
}

// A field does not say where its caret is, so an unseen copy of its text is measured.
function caretLine() {
  const box = field.getBoundingClientRect();
  if (field.type !== "textarea") return box;
  const { font, padding, lineHeight } = getComputedStyle(field);
  const caret = make("span", {}, ".");
  const copy = make("div", {}, field.value.slice(0, field.selectionStart), caret);
  const width = `${field.clientWidth}px`;
  Object.assign(copy.style, { font, padding, lineHeight, width, whiteSpace: "pre-wrap", position: "fixed" });
  document.body.append(copy);
  const top = box.top + caret.offsetTop - field.scrollTop;
  const line = { left: box.left + caret.offsetLeft, top, bottom: top + caret.offsetHeight };
  copy.remove();
  return line;
}

function open(found) {
  list.replaceChildren(
    ...found.map(({ title, label }, at) =>
      make("a", { id: `suggestion-${at}`, role: "option" }, title, make("small", {}, label))
    ),
  );
  (field.closest("dialog") ?? byId("main")).append(list);
  list.showPopover();
  place(list, caretLine(), { clearOf: field.form?.querySelector(".primary") });
  field.setAttribute("aria-controls", list.id);
  mark(list.firstChild);
}

async function ask(begun) {
  const { signal } = (request = new AbortController());
  const query = new URLSearchParams({ q: begun[1] ?? "" });
  const address = `${page.table}${begun.kind.from}?${query}`;
  const reply = await jsonOf(get(address, { signal }));
  if (reply?.found?.length) open(reply.found);
  else if (reply) close();
}

function choose(option) {
  const begun = begunInField();
  if (!begun) return close();
  const name = option.firstChild.textContent;
  const isClosed = begun.kind === KINDS.links && field.value.startsWith("]]", field.selectionStart);
  const end = field.selectionStart + (isClosed ? 2 : 0);
  field.setRangeText(begun.kind.typed(name), begun.index, end, "end");
  close();
  fire(field, "input"); // A command may go on to suggestions of its own.
}

function followTyping(typedIn) {
  field = typedIn;
  const begun = begunInField();
  stopAsking();
  // Enter must send a finished command, and not take a suggestion for an earlier stage of it.
  const isOutrun = begun?.kind === KINDS.commands && marked()?.firstChild.length <= begun[0].length;
  if (isOutrun) close();
  if (begun) timer = setTimeout(ask, PAUSE_MS, begun);
  else close();
}

function takeKey(event) {
  if (!list.isConnected || event.isComposing || event.keyCode === 229) return;
  const act = {
    ArrowDown: () => mark(marked().nextSibling ?? list.firstChild),
    ArrowUp: () => mark(marked().previousSibling ?? list.lastChild),
    Enter: () => choose(marked()),
    Tab: () => choose(marked()),
    Escape: close,
  }[event.key];
  if (!act) return;
  event.preventDefault();
  event.stopPropagation();
  act();
}

export function startSuggestions() {
  on("input", "[data-links]", followTyping);
  on("focusout", "[data-links]", close);
  on("click", "#suggestions a", choose);
  list.addEventListener("mousedown", (event) => event.preventDefault()); // The field keeps the focus.
  // Before the page's own keys, so that Enter does not also send the field.
  document.addEventListener("keydown", takeKey, true);
  document.addEventListener("submit", close);
}
