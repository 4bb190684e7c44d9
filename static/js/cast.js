// The cast: whose turn it is, who has been asked, and the GM's one pop-up menu.
(() => {
  if (!document.getElementById("round")) return;
  let wasUp;

  // Marked here, so that a turn or a call redraws one line and not every row.
  function mark() {
    const { up } = document.getElementById("round").dataset, keys = up.split(" ");
    for (const row of document.querySelectorAll(".member")) {
      row.ariaCurrent = keys.includes(row.id.slice(1)) ? "step" : null;
    }
    if (up !== wasUp) {
      twofold.guardTaps();
      document.querySelector(".member[aria-current]")?.scrollIntoView({ block: "nearest" });
    }
    wasUp = up;
    const awaited = [...document.querySelectorAll("[data-awaits]")].map((form) => form.dataset.awaits);
    for (const tap of document.querySelectorAll("[data-asks-for]")) {
      tap.classList.toggle("current", awaited.includes(tap.dataset.asksFor));
    }
  }
  document.addEventListener("twofold:drawn", mark);
  mark();

  const menu = document.getElementById("menu");
  if (!menu) return;

  // The last menu's buttons must not stand in for this one's while it is on its way.
  document.addEventListener("click", ({ target }) => {
    if (target.closest("[popovertargetaction=show]")) menu.replaceChildren();
    if (target.closest("#round-menu button")) target.closest("details").open = false;
  }, { capture: true });

  menu.addEventListener("htmx:afterSettle", ({ target }) => {
    if (target === menu) (menu.querySelector("[name=line]") ?? menu.querySelector("button")).focus();
  });

  for (const name of ["htmx:sendError", "htmx:responseError", "htmx:timeout"]) {
    document.addEventListener(name, ({ detail }) => {
      if (detail.target === menu) menu.textContent = "This menu did not arrive. Try again in a moment.";
    });
  }

  // What was typed stays in sight until it is accepted, since it may be refused.
  menu.addEventListener(
    "twofold:queued",
    ({ target }) => target.matches("form, input") || menu.hidePopover(),
  );
  document.addEventListener("twofold:settled", ({ detail: { element, ok } }) => {
    if (ok && element?.matches("form") && menu.contains(element)) menu.hidePopover();
  });
})();
