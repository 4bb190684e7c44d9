// Fields that save themselves. A text field's defaultValue is the text that the present typing started from.
(() => {
  const PAUSE_MS = 2000, BETWEEN_PAUSES_MS = 30000;
  const timers = new WeakMap(), savedAt = new WeakMap();
  const drawn = new WeakMap(); // The server's text, where a redraw had to leave the field alone.

  const all = () => document.querySelectorAll("[data-field]");
  const isText = (field) => !field.options && field.type !== "checkbox";
  const isEdited = (field) => isText(field) && field.value !== field.defaultValue;
  const nameOf = (field) => [field.getAttribute("hx-post"), field.dataset.field, field.id].join();
  const changesOf = (name) => twofold.outbox.waiting.filter((change) => change.field === name);
  const isWaiting = (field) => changesOf(nameOf(field)).length > 0;
  const sentWas = (change) => Object.fromEntries(change.fields).was;
  const put = (
    change,
    values,
  ) => (change.fields = Object.entries({ ...Object.fromEntries(change.fields), ...values }));

  // As the server stores it.
  function tidy(field, text) {
    return (field.type === "textarea" ? text : text.replace(/\s+/g, " ")).trim().normalize();
  }

  // Assigning an equal value would still move the caret in some browsers.
  function setText(field, was, text = was) {
    field.defaultValue = was;
    if (field.value !== text) field.value = text;
  }

  function save(field) {
    if (isEdited(field) && !field.errorShown) htmx.trigger(field, "change");
  }

  // Shows the newest waiting value, or else the server's, unless something newer is being typed.
  function show(field) {
    if (isEdited(field)) return;
    const change = changesOf(nameOf(field)).at(-1);
    if (field.type === "checkbox") field.checked = change ? change.shows === "on" : field.checked;
    else if (field.options) field.value = change?.shows ?? field.value;
    else if (change) setText(field, change.shows);
    else if (drawn.has(field) && !isBeingWritten(field, drawn.get(field))) {
      setText(field, drawn.get(field));
      drawn.delete(field);
    }
  }

  // A space or a new line at the end is not stored, but the next word needs it.
  const isBeingWritten = (field, stored) =>
    field === document.activeElement && tidy(field, field.value) === stored;

  twofold.fieldOf = (change) => change.field && [...all()].find((field) => nameOf(field) === change.field);

  twofold.fields = {
    isUnsaved: (field) => isEdited(field) || isWaiting(field),
    // Whether a redraw, which would put `fresh` in this field's place, must leave the field alone.
    keeps(field, fresh) {
      if (!isText(field)) return isWaiting(field);
      const kept = isEdited(field) || isWaiting(field) || isBeingWritten(field, fresh.defaultValue);
      if (kept) drawn.set(field, fresh.defaultValue);
      else drawn.delete(field);
      return kept;
    },
    // Shows a guess at what a change will do to a field, until the server has drawn the truth.
    expect(field, change, shows) {
      if (!drawn.has(field) && !isWaiting(field)) drawn.set(field, field.defaultValue);
      Object.assign(change, { field: nameOf(field), shows, guessed: true });
      setText(field, shows);
    },
  };

  document.addEventListener("twofold:queued", (event) => {
    const { change } = event.detail, field = event.target;
    if (!field.matches("[data-field]")) return;
    if (isText(field) && !isEdited(field)) return event.preventDefault();
    const value = field.type === "checkbox" ? (field.checked ? "on" : "off") : field.value;
    Object.assign(change, { field: nameOf(field), shows: value });
    put(change, field.name ? { [field.name]: value } : { field: field.dataset.field, value });
    twofold.clearError(field);
    if (!isText(field)) return;
    Object.assign(change, { typed: value, was: field.defaultValue, drafts: twofold.drafts.take([field]) });
    put(change, { was: tidy(field, change.was) });
    if (
      field.dispatchEvent(
        new CustomEvent("twofold:guess", { detail: { change }, bubbles: true, cancelable: true }),
      )
    ) {
      setText(field, value);
    }
    savedAt.set(field, performance.now());
  });

  document.addEventListener("twofold:settled", (event) => {
    const { change, ok, problem } = event.detail;
    if (!change.field) return;
    const field = twofold.fieldOf(change), [next] = changesOf(change.field);
    if (ok) {
      // The text that this one replaced must not come back while the new drawing is on its way.
      if (field && !change.guessed && drawn.get(field) === sentWas(change)) drawn.delete(field);
      return;
    }
    if (next?.typed !== undefined && !next.guessed) {
      // The next save holds all of this text and more, so it takes this one's place.
      next.was = change.was;
      for (const draft of Object.values(next.drafts)) draft.was = change.was;
      put(next, { was: sentWas(change) });
      twofold.outbox.save(next);
      return event.preventDefault();
    }
    if (field && change.typed !== undefined) {
      setText(field, change.was, isEdited(field) ? field.value : change.typed);
      twofold.drafts.keep(field);
    } else twofold.drafts.giveBack(change.drafts);
    if (!field || !problem) return;
    event.preventDefault();
    twofold.showError(field, problem.detail, "now" in problem ? choicesFor(field, problem.now) : {});
  });

  function choicesFor(field, theirs) {
    function choose(text) {
      setText(field, theirs, text);
      twofold.clearError(field);
      twofold.drafts.keep(field);
      save(field);
      field.focus();
    }
    return { "Keep mine": () => choose(field.value), "Take theirs": () => choose(theirs) };
  }

  // Every save is an entry in the log, so pauses save seldom. The draft covers the time between.
  document.addEventListener("input", ({ target: field }) => {
    if (!field.matches("textarea[data-field]")) return;
    const allowed = (savedAt.get(field) ?? -Infinity) + BETWEEN_PAUSES_MS - performance.now();
    clearTimeout(timers.get(field));
    timers.set(field, setTimeout(() => save(field), Math.max(PAUSE_MS, allowed)));
  });

  document.addEventListener("focusout", ({ target: field }) => {
    if (!field.matches("[data-field]") || !document.hasFocus()) return;
    save(field);
    show(field);
  });

  document.addEventListener("twofold:restored", ({ target: field }) => {
    if ("field" in field.dataset) setTimeout(() => save(field)); // Once htmx has seen the field.
  });
  document.addEventListener("twofold:outbox", () => all().forEach(show));
  document.addEventListener(
    "twofold:drawn",
    ({ target }) => target.querySelectorAll("[data-field]").forEach(show),
  );
  document.addEventListener("visibilitychange", () => document.hidden && all().forEach(save));
  addEventListener("pagehide", () => all().forEach(save));
})();
