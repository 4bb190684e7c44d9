// The GM's one pop-up menu. It is asked for as the pointer nears its button, and opens at once.
import { byId, drawn, htmx, make, on } from "../common/dom.js";
import { get, NO_ANSWER, parseJson } from "../common/requests.js";
import { beforeTap } from "../common/taps.js";
import { queueing } from "../page/queue.js";

// By address: requests made since the table last changed, and the markup that each last brought.
const asked = new Map();
const known = new Map();
let opening;

// Resolves to the menu's markup, or to why there is none.
async function fetchMenu(address) {
  try {
    const reply = await get(address);
    const text = await reply.text();
    return reply.ok ? { markup: text } : { problem: parseJson(text).detail };
  } catch {
    return { problem: `This menu needs a connection. ${NO_ANSWER}` };
  }
}

function ask(address) {
  if (!asked.has(address)) asked.set(address, fetchMenu(address));
  return asked.get(address);
}

async function open(menu, button) {
  const address = button.dataset.menu;
  const request = (opening = ask(address));
  const titled = (text) => [make("h2", {}, button.ariaLabel ?? button.textContent), make("p", {}, text)];
  asked.delete(address);
  menu.dataset.about = button.closest("li[id]")?.id ?? "";
  // What it held last time can be read meanwhile, but may be out of date, so it takes no taps.
  if (known.has(address)) menu.innerHTML = known.get(address);
  else menu.replaceChildren(...titled("Opening…"));
  for (const each of menu.children) each.inert = true;
  drawn.send(menu);
  const { markup, problem } = await request;
  if (request !== opening) return;
  if (problem) return menu.replaceChildren(...titled(problem));
  known.set(address, markup);
  htmx.swap(menu, markup, { swapStyle: "innerHTML", settleDelay: 0 });
  // It is shown after this click's listeners have run.
  setTimeout(() =>
    (menu.querySelector("[name=line], [name=title], :scope > .taps > .primary") ??
      menu.querySelector("button"))?.focus()
  );
}

export function startMenu(menu) {
  beforeTap("[data-menu]", (button) => ask(button.dataset.menu));
  on("click", "[data-menu]", (button) => open(menu, button));
  drawn.listen(() => {
    asked.clear();
    if (menu.dataset.about && !byId(menu.dataset.about)) menu.hidePopover();
  });
  // A form stays in sight until it is accepted, since it may be refused.
  queueing.listen((_, control) =>
    menu.contains(control) && !control.matches("form, input") && menu.hidePopover()
  );
}
