// An import can take minutes, and a second tap would make a second campaign.
(() => {
  const form = document.getElementById("import"),
    field = form.elements.archive,
    most = Number(form.dataset.most);
  const working = (on) => {
    form.querySelector("button").disabled = on;
    document.getElementById("importing").hidden = !on;
  };
  field.addEventListener("change", () => {
    field.setCustomValidity(field.files[0]?.size > most ? `An archive can be up to ${most / 1e6} MB.` : "");
  });
  form.addEventListener("submit", () => working(true));
  addEventListener("pageshow", () => working(false));
})();
