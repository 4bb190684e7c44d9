// Forms and buttons that post: what a change takes out of its fields, and gives back if it is refused.
(() => {
  const taken = new WeakMap(); // For each change, the fields that it emptied and what they held.
  const fieldsOf = (element) => [...((element.form ?? element.closest("form"))?.elements ?? [])];

  function startOf(field) {
    if (!field.options) return field.defaultValue;
    return ([...field.options].find((option) => option.defaultSelected) ?? field.options[0])?.value;
  }

  function usedUp(element) {
    const fields = fieldsOf(element);
    if ("asks" in element.dataset) fields.push(...(document.forms[element.dataset.asks]?.elements ?? []));
    return fields.filter((field) =>
      ("reset" in element.dataset || "once" in field.dataset) &&
      field.matches("input, textarea, select") &&
      !field.matches("[type=hidden], [type=radio], [type=checkbox], [type=file], .audience") &&
      field.value !== startOf(field)
    );
  }

  const signature = (url, fields) =>
    JSON.stringify([
      url,
      fields.map(([name, value]) => [name, value.name ? [value.name, value.size] : value]),
    ]);

  document.addEventListener("twofold:queued", (event) => {
    const { change } = event.detail, element = event.target;
    if (element.matches("[data-field]")) return;
    // The same tap again, with nothing altered since, is impatience and not a second action.
    const again = signature(change.url, change.fields);
    if (!("repeat" in element.dataset) && twofold.outbox.waiting.some((other) => other.again === again)) {
      event.preventDefault();
      return twofold.outbox.wake();
    }
    fieldsOf(element).forEach(twofold.clearError);
    if (element.matches("form")) change.drafts = twofold.drafts.take([...element.elements]);
    // Emptied now, not on the reply, so that the next thing can be typed at once.
    const emptied = new Map(usedUp(element).map((field) => [field, field.value]));
    const starts = new Map([...emptied.keys()].map((field) => [field.name, startOf(field)]));
    for (const field of emptied.keys()) field.value = startOf(field);
    taken.set(change, emptied);
    change.again = signature(
      change.url,
      change.fields.map(([name, sent]) => [name, starts.get(name) ?? sent]),
    );
    if (element.matches(".adder:focus-within")) element.elements.name.focus();
  });

  document.addEventListener("twofold:settled", (event) => {
    const { change, element, ok, problem } = event.detail;
    if (change.field) return;
    const emptied = taken.get(change) ?? new Map(), fields = [...emptied.keys()];
    if (ok) return fields.some((field) => "odds" in field.dataset) && twofold.refresh();

    function putBack() {
      for (const [field, value] of emptied) field.value = value;
      twofold.drafts.giveBack(change.drafts);
    }
    if (fields.some((field) => field.value !== startOf(field))) {
      if (!problem) return;
      event.preventDefault();
      const typed = [...emptied.values()].join(", ").slice(0, 60);
      return twofold.warn({ detail: `“${typed}” was not sent. ${problem.detail}` }, putBack, "Put it back");
    }
    putBack();
    const field = element && problem?.field &&
      fieldsOf(element).find((each) => each.name === problem.field && each.type !== "hidden");
    if (!field?.isConnected || !(field.offsetParent || field.closest("details"))) return;
    event.preventDefault();
    twofold.showError(field, problem.detail);
    field.errorShown.scrollIntoView({ block: "nearest" });
  });

  // A row that is typed but not yet added goes in when its page is left by a link.
  document.addEventListener("click", ({ target }) => {
    if (!target.closest("a[href]:not([target])")) return;
    for (const adder of document.querySelectorAll(".adder:valid")) adder.requestSubmit();
  });
})();
