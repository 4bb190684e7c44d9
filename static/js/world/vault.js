// Importing notes: choosing a zip shows its preview, and never leaves another zip's in sight.
import { byId } from "../common/dom.js";
import { queueing, settled } from "../page/queue.js";

export function startVault(form) {
  const [preview, working] = [byId("preview"), byId("working")];
  const zip = form.elements.vault;
  // Or choosing the same zip again, once mended, would not count as a change.
  zip.addEventListener("click", () => {
    zip.value = "";
    preview.replaceChildren();
  });
  zip.addEventListener("change", () => {
    preview.replaceChildren();
    if (zip.files.length) form.requestSubmit();
  });
  queueing.listen((_, control) =>
    form.contains(control) && (working.textContent = "Sending and reading the zip…")
  );
  settled.listen(() => (working.textContent = ""));
}
