// The GM's one pop-up menu. It is asked for as the pointer nears its button, and opens at once.
(() => {
  const HOVER_MS = 60;
  const menu = document.getElementById("menu");
  if (!menu) return;
  // By address: requests made since the table last changed, and the markup that each last brought.
  const asked = new Map(), known = new Map();
  const addressOf = ({ target }) => target.closest("[data-menu]")?.dataset.menu;
  let opening, hover;

  function ask(address) {
    if (!asked.has(address)) {
      asked.set(address, twofold.get(address).then((reply) => reply.ok && reply.text()).catch(() => false));
    }
    return asked.get(address);
  }

  async function open(button) {
    const address = button.dataset.menu, request = (opening = ask(address));
    clearTimeout(hover);
    asked.delete(address);
    // What it held last time can be read meanwhile, but may be out of date, so it takes no taps.
    menu.innerHTML = known.get(address) ?? '<h2></h2><p class="soft">Opening…</p>';
    if (!known.has(address)) menu.firstChild.textContent = button.ariaLabel ?? button.textContent;
    for (const each of menu.children) each.inert = true;
    htmx.trigger(menu, "twofold:drawn");
    const markup = await request;
    if (request !== opening) return;
    if (!markup) return (menu.textContent = "This menu did not arrive. Try again in a moment.");
    known.set(address, markup);
    htmx.swap(menu, markup, { swapStyle: "innerHTML", settleDelay: 0 });
    htmx.trigger(menu, "twofold:drawn");
    // It is shown after this click's listeners have run.
    setTimeout(() => (menu.querySelector("[name=line]") ?? menu.querySelector("button")).focus());
  }

  document.addEventListener("pointerover", (event) => {
    clearTimeout(hover);
    if (addressOf(event)) hover = setTimeout(ask, HOVER_MS, addressOf(event));
  });
  document.addEventListener("pointerdown", (event) => addressOf(event) && ask(addressOf(event)));
  document.addEventListener("twofold:drawn", () => asked.clear());
  document.addEventListener("click", (event) => {
    if (addressOf(event)) open(event.target.closest("[data-menu]"));
    if (event.target.closest("#round-menu button")) event.target.closest("details").open = false;
  });

  // What was typed stays in sight until it is accepted, since it may be refused.
  menu.addEventListener(
    "twofold:queued",
    ({ target }) => target.matches("form, input") || menu.hidePopover(),
  );
  document.addEventListener("twofold:settled", ({ detail: { element, ok } }) => {
    if (ok && element?.matches("form") && menu.contains(element)) menu.hidePopover();
  });
})();
