// Searches the roster as you type. The address holds the search, so Back and catching up both keep it.
(() => {
  const PAUSE_MS = 150;
  let timer;

  function search(form) {
    history.replaceState(null, "", `?${new URLSearchParams(new FormData(form))}`);
    twofold.refresh();
  }

  document.addEventListener("input", ({ target }) => {
    if (target.id !== "roster-words") return;
    clearTimeout(timer);
    timer = setTimeout(search, PAUSE_MS, target.form);
  });
})();
