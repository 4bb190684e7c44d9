// The Luck page: its two choices, its progress while counting, and following new rolls at a calm pace.
(() => {
  const CALM_MS = 4000;
  let resting = false, stale = false;

  function follow() {
    stale = resting;
    if (resting) return;
    resting = true;
    twofold.refresh();
    setTimeout(() => {
      resting = false;
      if (stale) follow();
    }, CALM_MS);
  }
  document.addEventListener("twofold:entry", ({ detail }) => detail.entry.matches(".card") && follow());
  document.addEventListener("twofold:amended", follow);

  document.addEventListener("change", ({ target }) => {
    if (target.form?.id !== "scope") return;
    const url = new URL(location);
    if (target.value) url.searchParams.set(target.name, target.value);
    else url.searchParams.delete(target.name);
    history.replaceState(null, "", url);
    twofold.refresh();
  });

  const keepCounting = () => document.getElementById("counting") && twofold.refresh();
  document.addEventListener("twofold:drawn", keepCounting);
  keepCounting();
})();
