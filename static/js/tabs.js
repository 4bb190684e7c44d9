// Keeping one's place at the table: the phone's two tabs, the character in play and the chosen audience.
(() => {
  const { table, character } = document.body.dataset;
  if (!table) return;
  const kept = (name) => sessionStorage[table + name];
  const keep = (name, value) => (sessionStorage[table + name] = value);

  const [sheet, rolls] = document.querySelectorAll("[data-tab]");
  let scrolled = 0;
  function markTab() {
    const onRolls = location.hash === "#rolls";
    [sheet.ariaCurrent, rolls.ariaCurrent] = onRolls ? [null, "page"] : ["page", null];
    if (scrolled && !onRolls) scrollTo(0, scrolled);
  }
  if (sheet) {
    rolls.addEventListener("click", () => rolls.ariaCurrent || (scrolled = scrollY));
    addEventListener("hashchange", markTab);
    markTab();
  }

  if (character) keep("sheet", location.pathname);
  for (const link of document.querySelectorAll(".tabs a.phone")) {
    if (link.pathname === table && !sheet && kept("sheet")) link.pathname = kept("sheet");
  }

  // The sheet and the roll box share one audience, so that the badge over both is true of both.
  const audiences = () => document.querySelectorAll("#roller-audience, #box-audience");
  const choose = (value) => audiences().forEach((select) => (select.value = value));
  const restore = () => kept("audience") && choose(kept("audience"));
  restore();
  addEventListener("pageshow", restore);
  document.addEventListener("twofold:drawn", restore);
  document.addEventListener(
    "change",
    ({ target }) => [...audiences()].includes(target) && choose(keep("audience", target.value)),
  );
})();
