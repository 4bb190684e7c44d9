// Importing notes: choosing a zip shows its preview, and never leaves another zip's in sight.
(() => {
  const form = document.getElementById("vault"), working = document.getElementById("working");
  if (!form) return;
  const preview = document.getElementById("preview"), zip = form.elements.vault;
  // Or choosing the same zip again, once mended, would not count as a change.
  zip.addEventListener("click", () => {
    zip.value = "";
    preview.replaceChildren();
  });
  form.addEventListener("change", ({ target }) => {
    preview.replaceChildren();
    if (target.files.length) form.requestSubmit();
  });
  form.addEventListener("twofold:queued", () => (working.textContent = "Sending and reading the zip…"));
  document.addEventListener("twofold:settled", () => (working.textContent = ""));
})();
