// The one pop-up that conditions, items and effects are fetched into. It is outside every live part.
(() => {
  const picker = Object.assign(document.createElement("div"), { id: "picker", className: "dialog stack" });
  Object.assign(picker, { popover: "auto", tabIndex: -1 });
  picker.setAttribute("role", "dialog");
  picker.setAttribute("aria-labelledby", "picker-title");
  document.body.append(picker);

  picker.addEventListener("htmx:afterSwap", () => {
    picker.togglePopover(true);
    picker.focus();
  });
  document.addEventListener("twofold:settled", ({ detail: { ok, element } }) => {
    if (ok && element?.matches("#picker form")) picker.togglePopover(false);
  });
})();
