// The cast: whose turn it is, and who has been asked.
(() => {
  if (!document.getElementById("round")) return;
  const [stage, calls] = ["stage", "calls"].map((id) => document.getElementById(id));
  let wasUp;

  // Marked here, so that a turn or a call redraws one line and not every row.
  function mark() {
    const { up } = document.getElementById("round").dataset, keys = up.split(" ");
    for (const row of stage.querySelectorAll(".member")) {
      const current = keys.includes(row.id.slice(1)) ? "step" : null;
      if (row.ariaCurrent !== current) row.ariaCurrent = current;
    }
    if (up !== wasUp && twofold.showsPane("scene")) {
      wasUp = up;
      twofold.guardTaps();
      requestAnimationFrame(() =>
        stage.querySelector(".member[aria-current]")?.scrollIntoView({ block: "nearest" })
      );
    }
    const awaited = [...calls.querySelectorAll("[data-awaits]")].map((form) => form.dataset.awaits);
    for (const tap of stage.querySelectorAll("[data-asks-for]")) {
      tap.classList.toggle("current", awaited.includes(tap.dataset.asksFor));
    }
  }
  for (const name of ["hashchange", "resize"]) addEventListener(name, mark);
  addEventListener("twofold:drawn", ({ target }) => target.closest("#stage, #calls") && mark());
  mark();
})();
