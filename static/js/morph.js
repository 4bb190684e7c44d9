// Redraws part of a page in place, keeping the focus and whatever is being typed.
(() => {
  function keeps(old, fresh) {
    if (old.matches?.("[data-keep]")) return true;
    if (
      !old.matches?.("input:not([type=hidden]), textarea, select") || old.name !== fresh.name ||
      old.id !== fresh.id
    ) return false;
    if (!("field" in old.dataset)) return true;
    return old.matches(".htmx-request") ||
      (old.type !== "checkbox" && !old.options && old.value !== old.defaultValue);
  }

  twofold.morph = (old, fresh) => {
    const around = [];
    for (let node = document.activeElement; old.contains(node); node = node.parentNode) around.push(node);
    Idiomorph.morph(old, fresh, {
      callbacks: {
        beforeNodeMorphed: (node, next) => !keeps(node, next),
        beforeNodeRemoved: (node) => node.tagName !== "FIELD-ERROR",
        beforeAttributeUpdated: (name, node) =>
          name !== "open" && name !== "tabindex" && !(name === "class" && node.matches(".dismissed")),
      },
    });
    htmx.process(old.parentNode); // Processing a row itself would drop the taps queued on it.
    htmx.trigger(old, "twofold:drawn");
    // If the focused control has gone, the focus stays in what was around it.
    const nearest = document.activeElement === document.body && around.find((node) => node.isConnected);
    if (nearest) {
      Object.assign(nearest, { tabIndex: Math.max(nearest.tabIndex, -1) }).focus({ preventScroll: true });
    }
  };
})();
