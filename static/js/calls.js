// The call form: a name picks its own kind, and one tap ticks everyone or nobody.
(() => {
  const form = document.getElementById("call-form");
  if (!form) return;
  const has = (list, name) =>
    [...document.getElementById(list).options].some(({ value }) => value.toLowerCase() === name);

  form.rating.addEventListener("input", () => {
    document.getElementById("unlisted").replaceChildren();
    const name = form.rating.value.trim().toLowerCase();
    if (has("abilities", name) !== has("attributes", name)) {
      form.kind.value = has("abilities", name) ? "ability" : "attribute";
    }
  });

  form.addEventListener("click", ({ target }) => {
    if (!target.dataset.tick) return;
    for (const box of form.querySelectorAll("[name=character]")) box.checked = target.dataset.tick === "all";
  });
})();
