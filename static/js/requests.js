// What happens around every htmx request: one roll a tap, safe retries, errors beside their field.
(() => {
  const DOUBLE_TAP_MS = 450;
  const on = (name, handler) => document.addEventListener(name, handler);
  const alertBox = document.getElementById("alert");
  const busyUntil = new WeakMap();
  const unanswered = new Map(); // The nonces of requests that may or may not have taken effect.
  const owed = []; // Retries of taps that add up.
  const sending = new Set();
  let afterSending = null;

  const make = (tag, text, onclick) =>
    Object.assign(document.createElement(tag), { textContent: text, onclick });
  const button = (text, onclick) => Object.assign(make("button", text, onclick), { type: "button" });
  const isText = (field) => "defaultValue" in field && field.type !== "checkbox";
  // Not randomUUID, which plain HTTP on a home network lacks.
  const newNonce = () => `tap-${Date.now()}-${crypto.getRandomValues(new Uint32Array(3)).join("-")}`;
  const keyOf = (path, formData) =>
    JSON.stringify([path, ...[...formData].filter(([name]) => name !== "nonce")]);
  const csrf = () => document.cookie.match(/twofold_csrf=(\w+)/)?.[1];

  function calm() {
    alertBox.replaceChildren();
    unanswered.clear();
    owed.length = 0;
  }

  function warn(problem, retry) {
    alertBox.replaceChildren(make("span", problem.detail));
    if (problem.sign_in) {
      alertBox.append(
        Object.assign(make("a", "Sign in"), { href: problem.sign_in, target: "_blank", className: "button" }),
      );
    }
    if (retry) alertBox.append(button("Try again", retry));
    alertBox.append(button("Close", calm));
  }

  function clearError(field) {
    field.errorShown?.remove();
    field.removeAttribute("aria-invalid");
  }

  function showError(field, problem) {
    clearError(field);
    const error = (field.errorShown = make("field-error", problem.detail + "\n"));
    error.role = "alert";
    if ("now" in problem) {
      // Both values are on show, so the next save is a deliberate choice.
      const mine = field.value;
      field.defaultValue = problem.now;
      field.value = mine;
      const takeTheirs = () => {
        field.value = problem.now;
        clearError(field);
        field.focus();
      };
      error.append(
        button("Keep mine", () => htmx.trigger(field, "change")),
        button("Take theirs", takeTheirs),
      );
    }
    field.setAttribute("aria-invalid", "true");
    field.closest("details")?.setAttribute("open", "");
    (field.closest("[data-errors], .field, .line, li") ?? field.parentNode).append(error);
    if (!field.dataset.field) error.scrollIntoView({ block: "nearest" });
  }

  const formOf = (elt) => elt.form ?? elt.closest("form");
  const fieldsOf = (elt) => ("field" in elt.dataset ? [elt] : [...(formOf(elt)?.elements ?? [])]);

  on("htmx:confirm", (event) => {
    if (Date.now() < busyUntil.get(event.detail.elt)) event.preventDefault();
  });

  on("htmx:configRequest", ({ detail }) => {
    const { elt, formData, verb, path, headers } = detail;
    if (verb !== "post") return;
    if (elt.resends?.length) {
      // Exactly what was sent before, nonce and all, whatever the form holds now.
      for (const name of [...formData.keys()]) formData.delete(name);
      for (const [name, value] of elt.resends.shift()) formData.append(name, value);
    } else if ("field" in elt.dataset) {
      formData.set("field", elt.dataset.field);
      formData.set("value", elt.type === "checkbox" ? (elt.checked ? "on" : "off") : elt.value);
      if (isText(elt)) formData.set("was", elt.defaultValue);
    } else if (!("repeat" in elt.dataset)) {
      busyUntil.set(elt, Infinity);
    }
    if (!formData.has("nonce")) formData.set("nonce", unanswered.get(keyOf(path, formData)) ?? newNonce());
    headers["X-CSRFToken"] = csrf();
  });

  on("htmx:beforeSend", ({ detail: { elt, xhr, requestConfig } }) => {
    if (requestConfig.verb !== "post") return;
    sending.add(xhr);
    // Not htmx:afterRequest, which is lost if a live update has removed the element meanwhile.
    const fields = fieldsOf(elt);
    xhr.addEventListener("loadend", () => answered(elt, xhr, requestConfig, fields));
  });

  on("htmx:beforeOnLoad", ({ detail: { elt, xhr, target, requestConfig } }) => {
    if (xhr.status >= 300 || requestConfig.verb !== "post") return;
    if (!owed.length) calm();
    // Both before htmx sends a queued tap or change, which must start from what was just saved.
    if ("field" in elt.dataset && isText(elt)) {
      const typed = elt.value;
      elt.defaultValue = requestConfig.formData.get("value");
      elt.value = typed;
    }
    if (xhr.status === 200 && "morph" in elt.dataset) twofold.morph(target, xhr.responseText);
  });

  function answered(elt, xhr, { formData, path, triggeringEvent }, fields) {
    const ok = xhr.status >= 200 && xhr.status < 300;
    sending.delete(xhr);
    if (busyUntil.has(elt)) {
      busyUntil.set(elt, ok && !("reset" in elt.dataset) ? Date.now() + DOUBLE_TAP_MS : 0);
    }
    fields.forEach(clearError);
    // The same tap again is a retry, except where taps are meant to add up.
    const lost = !xhr.status || xhr.status >= 500, addsUp = "repeat" in elt.dataset;
    if (lost && !addsUp) unanswered.set(keyOf(path, formData), formData.get("nonce"));
    if (ok) {
      // A roll that first asks a question (202) keeps its task until the answer is rolled.
      const from = "asks" in elt.dataset
        ? [...document.forms.roller.elements]
        : xhr.status === 202
        ? []
        : fields;
      const used = from.filter((field) => "reset" in elt.dataset || "once" in field.dataset);
      const cleared = used.filter((field) => reset(field, formData));
      if (elt.matches(".adder:focus-within")) elt.elements.name.focus();
      twofold.saves++;
      if (xhr.status === 204 || cleared.some((field) => "odds" in field.dataset)) twofold.refresh();
      if (!sending.size) afterSending?.();
      return;
    }
    afterSending = null;
    let problem = { detail: "The server did not answer. Trying again is safe: it will not happen twice." };
    try {
      problem = JSON.parse(xhr.responseText);
    } catch {}
    const refused = xhr.status > 401 && xhr.status < 500;
    const field = fields.find((each) =>
      each.type !== "hidden" && ("field" in each.dataset || each.name === problem.field)
    );
    const pressed = triggeringEvent?.submitter ?? elt;
    const retry = () => {
      (elt.resends ??= []).push(formData);
      if (pressed.matches("button")) pressed.click();
      else htmx.trigger(elt, triggeringEvent.type);
    };
    if (refused && (field?.offsetParent || field?.closest("details"))) showError(field, problem);
    else {warn(
        problem,
        !refused && (() => [...owed.splice(0), ...(addsUp ? [] : [retry])].forEach((again) => again())),
      );}
    if (addsUp && !refused) owed.push(retry);
    if (refused && !("field" in elt.dataset && isText(elt))) twofold.refresh();
  }

  // Leaves alone anything typed since the request went.
  function reset(field, sent) {
    if (field.matches("button, [type=hidden], [type=radio], [type=checkbox], .audience")) return false;
    const start = field.options
      ? ([...field.options].find((option) => option.defaultSelected) ?? field.options[0]).value
      : field.defaultValue;
    if (
      field.value === start || field.value?.replace(/\r/g, "") !== sent.get(field.name)?.replace?.(/\r/g, "")
    ) return false;
    field.value = start;
    return true;
  }

  on("input", ({ target }) => target.errorShown?.querySelector("button") || clearError(target));

  // Following a link must not cut off the save that leaving a field has just started.
  on("click", (event) => {
    const link = event.target.closest("a[href]:not([target])");
    if (!link) return;
    for (const adder of document.querySelectorAll(".adder:valid")) adder.requestSubmit();
    if (!sending.size) return;
    event.preventDefault();
    afterSending = () => location.assign(link.href);
  });

  addEventListener("beforeunload", (event) => {
    const unsaved = [...document.querySelectorAll("[data-field]")].some((field) =>
      isText(field) && field.value !== field.defaultValue
    );
    if (unsaved) event.preventDefault();
  });

  // The header asks for refusals as JSON, and lets a page leave out what a refresh does not need.
  const get = (url, options) => fetch(url, { headers: { "X-Live": "1" }, ...options });
  window.twofold = { get, warn, csrf, saves: 0, refresh() {} };
})();
