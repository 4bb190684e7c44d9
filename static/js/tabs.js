// Keeping one's place at the table: the phone's pane, the character in play and the chosen audience.
(() => {
  const { table, character } = document.body.dataset;
  if (!table) return;
  const kept = (name) => sessionStorage[table + name];
  const keep = (name, value) => (sessionStorage[table + name] = value);

  const tabs = [...document.querySelectorAll("[data-tab]")];
  // The style sheet hides the tab of a pane that has nothing in it.
  const isOffered = (tab) => getComputedStyle(tab).display !== "none";
  function showPane() {
    const hash = location.hash === "#rolls" ? "#story" : location.hash, offered = tabs.filter(isOffered);
    const chosen = offered.find((tab) => tab.hash === hash) ?? offered[0];
    for (const tab of tabs) tab.ariaCurrent = tab === chosen ? "page" : null;
    document.getElementById("main").dataset.pane = chosen?.hash.slice(1) ?? "";
  }
  if (tabs.length) {
    for (const name of ["hashchange", "resize", "twofold:drawn"]) addEventListener(name, showPane);
    showPane();
  }

  if (character) keep("sheet", location.pathname);
  for (const link of document.querySelectorAll(".tabs a.phone")) {
    if (link.pathname === table && !tabs.length && kept("sheet")) link.pathname = kept("sheet");
  }

  // A page has one audience, whichever of its controls is in sight.
  const audiences = () => document.querySelectorAll("#roller-audience, #box-audience, #asking-audience");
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
