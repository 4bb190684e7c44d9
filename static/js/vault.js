// Importing notes: choosing a zip shows its preview, and never leaves another zip's in sight.
(() => {
  const form = document.getElementById("vault"), working = document.getElementById("working");
  if (!form) return;
  form.addEventListener("change", ({ target }) => {
    document.getElementById("preview").replaceChildren();
    if (target.files.length) form.requestSubmit();
  });
  form.addEventListener("twofold:queued", ({ detail: { change } }) => {
    const importing = change.fields.some(([name]) => name === "confirm");
    working.textContent = importing
      ? "Importing… Each picture can take a second or two."
      : "Reading the zip…";
  });
  document.addEventListener("twofold:settled", () => (working.textContent = ""));
})();
