// Trackers follow the finger: each tap or typed change shows at once what the server is expected to make of it.
(() => {
  const fieldIn = (element) => element.closest(".tracker")?.querySelector("input");

  // "12" and "=-5" set the value, "-5" and "+2" change it, and "17-4" is a sum.
  function guess(field, typed) {
    const text = typed.normalize("NFKC").replace(/[−–]/g, "-").replace(/[\s,]/g, "");
    if (!/^=?[-+]?\d+([-+]\d+)*$/.test(text)) return field.defaultValue;
    const start = /^[-+]/.test(text) ? Number(field.defaultValue) : 0;
    const total = text.match(/[-+]?\d+/g).reduce((sum, term) => sum + Number(term), start);
    return String(Math.min(total, Number(field.closest(".tracker").dataset.maximum || Infinity)));
  }

  document.addEventListener("twofold:queued", ({ target, detail: { change } }) => {
    const field = target.matches("button") && fieldIn(target);
    if (!field) return;
    twofold.clearError(field);
    twofold.fields.expect(field, change, guess(field, target.value > 0 ? `+${target.value}` : target.value));
  });

  document.addEventListener("twofold:guess", (event) => {
    const field = fieldIn(event.target);
    if (!field) return;
    event.preventDefault();
    twofold.fields.expect(field, event.detail.change, guess(field, field.value));
    if (field === document.activeElement) field.select();
  });

  // Selected, so that typing "-5" replaces the number.
  document.addEventListener("focusin", ({ target }) => target === fieldIn(target) && target.select());
})();
