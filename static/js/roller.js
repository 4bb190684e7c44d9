// An opposing score may be typed with its letter, as in "6 C". That letter and the menu beside it always agree.
(() => {
  const LETTERED = /^(.*(?:\d|\+\s*h))\s*([a-z])\s*$/i;
  // The start of "3d2", or a mistyped "3+h". The server reads no scale in these either.
  const NOT_A_SCALE = /\d([dDhH]| h)\s*$/;

  // Capturing, so that both are right before anything reads them to work out the odds.
  document.addEventListener("input", ({ target }) => {
    const pair = target.closest(".against");
    if (!pair) return;
    const score = pair.querySelector("[name=against]"), menu = pair.querySelector("[name=scale]");
    const typed = score.value.normalize("NFKC");
    const [, number, letter] = (!NOT_A_SCALE.test(typed) && typed.match(LETTERED)) || [];
    if (!letter) return;
    if (target === menu) score.value = `${number} ${menu.value}`;
    else menu.value = letter.toUpperCase();
  }, true);
})();

// The table's terms follow the GM's, and each row's odds follow the difficulty. The server worked them all out.
(() => {
  const ROWS_IN_SIGHT = 15;
  const sent = document.querySelector("[data-odds-by-dice]");
  if (!sent) return;
  const odds = JSON.parse(sent.dataset.oddsByDice);
  const groups = () => [...document.querySelectorAll("[data-usual]")];
  const usual = (group) => Object.entries(JSON.parse(group.dataset.usual));
  const control = (group, name) => group.querySelector("input").form.elements[name];
  const followed = new WeakMap(groups().map((group) => [group, group.dataset.usual]));

  function showOddsIn(cell, difficulty) {
    const [chance, ...starts] = odds[cell.dataset.dice][difficulty - 1];
    const figure = cell.querySelector(".chance").firstChild;
    if (figure.data !== chance) figure.data = chance;
    cell.querySelectorAll("rect").forEach((band, n) => {
      if (band.getAttribute("x") !== `${starts[n]}%`) band.setAttribute("x", `${starts[n]}%`);
    });
  }

  // With `tapped`, rows too far from the control to be in sight wait until those near it are painted.
  function showOdds(tapped = false) {
    for (const group of groups()) {
      const differs = usual(group).some(([name, value]) => control(group, name).value !== value);
      group.classList.toggle("departs", differs);
      const difficulty = group.querySelector("[name=difficulty]:checked")?.value;
      if (!difficulty) continue;
      const far = tapped ? `:not(.rows > :nth-child(n + ${ROWS_IN_SIGHT + 1}) *)` : "";
      for (const cell of group.closest("#sheet, #stage").querySelectorAll(`[data-dice]${far}`)) {
        showOddsIn(cell, difficulty);
      }
    }
    if (tapped) twofold.afterFrame(() => showOdds());
  }

  function follow(group) {
    followed.set(group, group.dataset.usual);
    for (const [name, value] of usual(group)) control(group, name).value = value;
    // Attributes' odds come from the server, which may have drawn them for a target of the reader's own.
    if (!group.querySelector("[data-odds]")) return;
    queueMicrotask(() => document.body.dataset.follows.includes("mode=") && twofold.refresh());
  }

  document.addEventListener("twofold:drawn", ({ target }) => {
    if (!target.matches("[data-usual]") && !target.querySelector("[data-usual], [data-dice]")) return;
    for (const group of groups()) {
      const isNews = followed.get(group) !== group.dataset.usual;
      if (isNews && !group.querySelector(".htmx-request")) follow(group);
    }
    showOdds();
  });

  // In a scene, a choice lasts for one roll. One that was made since the tap is for the next.
  document.addEventListener("twofold:settled", ({ detail: { change, element, ok } }) => {
    if (document.getElementById("banner").hidden) return;
    const fields = Object.fromEntries(change.fields), form = "asking" in fields ? "asking" : "roller";
    for (const group of groups()) {
      const isOver = form === "roller" ? ok && change.roll : !ok && group.contains(element);
      const wasSent = usual(group).every(([name]) => fields[name] === control(group, name).value);
      if (isOver && wasSent && group.querySelector("input").form.id === form && group.matches(".departs")) {
        follow(group);
        showOdds();
      }
    }
  });

  document.addEventListener("input", ({ target }) => target.closest("[data-usual]") && showOdds(true));
  showOdds();
})();
