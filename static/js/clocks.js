// Clocks follow the finger: while ticks are on their way, a dial shows what they are expected to make of it.
(() => {
  const wedgesOf = (clock) => clock.querySelectorAll(".dial path");

  function filled({ dataset }) {
    const newest = twofold.outbox.waiting.filter((change) => change.clock === dataset.clock).at(-1);
    return newest?.filled ?? Number(dataset.filled);
  }

  function show() {
    const fed = document.querySelector("#clock-choice select")?.value;
    for (const clock of document.querySelectorAll("[data-clock]")) {
      const now = filled(clock), count = clock.querySelector("[data-count]");
      wedgesOf(clock).forEach((wedge, n) => wedge.classList.toggle("on", n < now));
      clock.classList.toggle("fed", clock.dataset.clock === fed);
      if (count && count.textContent !== String(now)) count.textContent = now;
    }
  }

  // The clock that was chosen stays chosen, for as long as it is there.
  function offer(choice) {
    const select = choice.querySelector("select"), chosen = select.value;
    const options = choice.querySelector("template").innerHTML;
    if (select.innerHTML === options) return;
    select.innerHTML = options;
    select.selectedIndex = Math.max(0, [...select.options].findIndex(({ value }) => value === chosen));
  }

  document.addEventListener("twofold:queued", ({ target, detail: { change } }) => {
    const clock = target.name === "by" && target.closest("[data-clock]");
    if (!clock) return;
    change.clock = clock.dataset.clock;
    change.filled = Math.max(0, Math.min(filled(clock) + Number(target.value), wedgesOf(clock).length));
  });

  document.addEventListener("twofold:settled", ({ detail: { element, ok } }) => {
    if (ok) element?.closest("#new-clock, #pairing")?.removeAttribute("open");
  });
  document.addEventListener("change", ({ target }) => target.name === "clock" && show());
  document.addEventListener("twofold:outbox", show);
  document.addEventListener("twofold:drawn", () => {
    document.querySelectorAll("#clock-choice").forEach(offer);
    show();
  });
})();
