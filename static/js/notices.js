// What the page says about its own changes: refusals, what is still waiting, and offers to undo.
(() => {
  const SLOW_MS = 1500, UNDO_MS = 20000;
  const [alerts, waiting, undos] = ["alert", "waiting", "undo"].map((id) => document.getElementById(id));
  let slowTimer, slow = false, told = null;

  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const button = (textContent, onclick) => make("button", { type: "button", textContent, onclick });

  function line(text, controls) {
    const notice = make("p", { className: "panel line wrap" });
    notice.append(make("span", { textContent: text }), ...controls.filter(Boolean));
    return notice;
  }

  function closable(text, controls) {
    const notice = line(text, [...controls, closeButton()]);
    notice.addEventListener("click", ({ target }) => target.matches("button") && remove(notice));
    return notice;
  }

  function closeButton() {
    const close = make("button", { type: "button", textContent: "✕", className: "quiet" });
    close.setAttribute("aria-label", "Close");
    close.onclick = () => remove(close.parentNode);
    return close;
  }

  function remove(notice) {
    twofold.guardTaps();
    notice.remove();
  }

  const signInLink = ({ sign_in: href }) =>
    href && make("a", { textContent: "Sign in", href, target: "_blank", className: "button" });

  // A warning that offers a way out stays until it is closed; any other goes with the next change.
  twofold.warn = (problem, action, label = "Try again") => {
    if (problem.sign_in && twofold.outbox.waiting.length) return;
    const notice = closable(problem.detail, [signInLink(problem), action && button(label, () => action())]);
    notice.classList.toggle("passing", !action);
    notice.classList.toggle("signed-out", Boolean(problem.sign_in));
    twofold.guardTaps();
    [...alerts.children].find((other) => other.textContent === notice.textContent)?.remove();
    alerts.append(notice);
  };

  const clear = (selector) => alerts.querySelectorAll(selector).forEach(remove);
  document.addEventListener("twofold:queued", () => clear(".passing"));
  document.addEventListener("twofold:online", () => clear(".signed-out"));

  function describeOutbox() {
    const { outbox } = twofold, { held, failure } = outbox, [first] = outbox.waiting;
    if (held) {
      return line(`“${held.label}” has waited over a minute. If it is not in the feed, roll it now?`, [
        button("Roll now", () => outbox.confirm()),
        button("Don’t roll", () => outbox.discard(held)),
      ]);
    }
    if (!first?.durable || !(failure || slow)) return null;
    const more = outbox.waiting.length - 1, problem = failure?.problem ?? {};
    const what = `Waiting to send “${first.label}”${more ? ` and ${more} more` : ""}.`;
    if (!failure) return line(what, [closeButton()]);
    if (problem.sign_in) return line(`You are signed out. ${what}`, [signInLink(problem), closeButton()]);
    return line(`${problem.detail ?? "The server did not answer."} ${what}`, [
      button("Try again", () => outbox.wake()),
      failure.status && button("Discard it", () => outbox.discard(first)),
      closeButton(),
    ]);
  }

  function showOutbox() {
    const notice = describeOutbox();
    // Drawn only when it differs, so that a retry neither moves the focus nor is read out again.
    const telling = notice && notice.textContent + twofold.outbox.waiting[0].nonce;
    if (telling === told) return;
    twofold.guardTaps();
    waiting.replaceChildren(notice ?? "");
    told = telling;
  }

  document.addEventListener("twofold:outbox", ({ detail }) => {
    if (detail.waiting) {
      slowTimer ??= setTimeout(() => {
        slow = true;
        showOutbox();
      }, SLOW_MS);
    } else {
      clearTimeout(slowTimer);
      [slowTimer, slow] = [null, false];
    }
    showOutbox();
  });

  document.addEventListener("twofold:undo", ({ detail: { message, url } }) => {
    const undo = button("Undo");
    undo.setAttribute("hx-post", url);
    const notice = closable(message, [undo]);
    twofold.guardTaps();
    undos.append(notice);
    htmx.process(notice);
    setTimeout(() => notice.matches(":focus-within, :hover") || remove(notice), UNDO_MS);
  });

  // A refusal that belongs to one field stands beside it. `choices` maps a button's text to its action.
  twofold.showError = (field, message, choices = {}) => {
    twofold.clearError(field);
    field.errorShown = make("field-error", { textContent: message + "\n" });
    field.errorShown.setAttribute("role", "alert");
    field.errorShown.append(...Object.entries(choices).map(([text, action]) => button(text, action)));
    field.setAttribute("aria-invalid", "true");
    field.closest("details")?.setAttribute("open", "");
    (field.closest("[data-errors], .field, .line, li") ?? field.parentNode).append(field.errorShown);
  };

  twofold.clearError = (field) => {
    field.errorShown?.remove();
    field.errorShown = null;
    field.removeAttribute("aria-invalid");
  };

  document.addEventListener("input", ({ target }) => {
    if (!target.errorShown?.querySelector("button")) twofold.clearError(target);
  });
})();
