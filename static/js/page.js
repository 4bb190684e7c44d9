// Small comforts on every page: the reader's own time, and menus that close.
(() => {
  const formats = {
    clock: { hour: "2-digit", minute: "2-digit", hourCycle: "h23" },
    day: { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", hourCycle: "h23" },
    year: { dateStyle: "medium" },
    full: { dateStyle: "full", timeStyle: "medium", hourCycle: "h23" },
  };
  const made = {};
  const format = (name, date) => (made[name] ??= new Intl.DateTimeFormat([], formats[name])).format(date);

  function localise(root) {
    const now = new Date();
    for (const time of root.querySelectorAll("time[datetime]")) {
      const date = new Date(time.dateTime);
      const age = date.toDateString() === now.toDateString()
        ? "clock"
        : date.getFullYear() === now.getFullYear()
        ? "day"
        : "year";
      const text = format(time.dataset.format ?? age, date);
      if (time.textContent !== text) time.textContent = text;
    }
    document.documentElement.classList.add("local");
  }
  // The first format is slow to make, and a phone's sheet and scene show no times.
  if (document.querySelector("[data-pane=sheet], [data-pane=scene]")) {
    twofold.afterFrame(() => localise(document));
  } else localise(document);
  for (const name of ["twofold:drawn", "htmx:load"]) {
    document.addEventListener(name, ({ target }) => target === document.body || localise(target));
  }

  document.addEventListener("click", ({ target }) => {
    for (const menu of document.querySelectorAll(".menu[open]")) {
      menu.open = menu.contains(target) && !target.closest(".menu > div > :is(a, button)");
    }
  });

  // A menu near the foot of the window would open out of sight.
  document.addEventListener("toggle", ({ target }) => {
    if (target.matches("main .menu[open]")) target.lastElementChild.scrollIntoView({ block: "nearest" });
  }, true);

  document.addEventListener("keydown", ({ key }) => {
    const menu = key === "Escape" && document.querySelector(".menu[open]");
    if (menu) menu.open = false, menu.firstElementChild.focus();
  });

  document.addEventListener("twofold:settled", ({ detail: { element, ok } }) => {
    if (ok && element?.matches("form[popover]")) element.hidePopover();
  });

  // A reply that was to be read out, such as a practice roll's, says in its place why it did not come.
  for (const name of ["htmx:responseError", "htmx:sendError", "htmx:timeout"]) {
    document.addEventListener(name, ({ detail: { target, xhr } }) => {
      if (!target.matches("[role=status]")) return;
      const isRefusal = xhr.getResponseHeader("Content-Type")?.includes("json");
      target.textContent = isRefusal
        ? JSON.parse(xhr.response).detail
        : "The server did not answer. Try again.";
    });
  }

  // A form of controls alone has nowhere to go when Enter is pressed in it.
  document.addEventListener("submit", (event) => event.target.id === "roller" && event.preventDefault());

  const zone = document.querySelector("[data-own-zone]");
  const own = zone && Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (zone?.value === "UTC" && [...zone.options].some((option) => option.value === own)) zone.value = own;
})();
