// The one pop-up that conditions, items and effects are fetched into. It is outside every live part, and
// modal, so that a tap beside it cannot roll the row behind.
(() => {
  const picker = Object.assign(document.createElement("dialog"), { id: "picker" });
  picker.setAttribute("aria-labelledby", "picker-title");
  document.body.append(picker);

  picker.addEventListener("htmx:afterSwap", () => {
    if (!picker.open) picker.showModal();
    picker.querySelector("button").focus();
  });
  picker.addEventListener("click", ({ target }) => {
    if (target === picker || target.closest("[data-closes]")) picker.close();
  });
  document.addEventListener("twofold:settled", (event) => {
    const { ok, element, problem } = event.detail;
    if (!picker.open || !element?.matches("#picker form")) return;
    if (ok) picker.close();
    else if (problem && !event.defaultPrevented) {
      event.preventDefault(); // A notice would be behind the pop-up.
      twofold.showError(element.querySelector("[type=submit]"), problem.detail);
    }
  });
})();
