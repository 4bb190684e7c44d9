// Highlights the line that a table's roll landed on.
(() => {
  let rolled;
  document.addEventListener("twofold:settled", ({ detail }) => (rolled = detail.element));
  document.addEventListener("twofold:landed", ({ detail: { line } }) => {
    const lines = rolled?.nextElementSibling?.querySelectorAll(":scope > li, :scope > tbody > tr") ?? [];
    lines.forEach((each, place) => each.classList.toggle("landed", String(place) === line));
  });
})();
