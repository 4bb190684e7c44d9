// Finds a page's controls, reads what each says that it sends, and brings one under the finger.
(() => {
  const CONTROLS = "a[href], button, summary, input:not([type=hidden]), select, textarea";
  const POP_UPS = "[popover], dialog[open], [role=listbox]";
  const REST_MS = 1500;
  let listed = [], aimedAt, landed;

  const tidy = (text) => text.replace(/\s+/g, " ").trim();
  const isShown = (element) =>
    element.checkVisibility({ visibilityProperty: true, opacityProperty: true }) &&
    !element.closest("[inert]");
  const isSubmit = (control) => control.type === "submit" && Boolean(control.form);

  // What a finger touches: a radio button or a file input is often drawn as its label.
  const faceOf = (control) =>
    control.matches("[type=radio], [type=checkbox], [type=file]") && control.closest("label") || control;

  function labelOf(control) {
    const named = control.ariaLabel ?? control.labels?.[0]?.innerText.trim().split("\n")[0] ??
      control.placeholder;
    return tidy(named || control.innerText || control.textContent || control.name || "").slice(0, 60);
  }

  // The post that the markup promises: its address and the values that do not depend on what is typed.
  function actionOf(control) {
    const sender = control.hasAttribute("hx-post") ? control : control.form;
    const isPlain = sender?.getAttribute("method")?.toLowerCase() === "post";
    const url = sender?.getAttribute("hx-post") ??
      (isPlain ? control.getAttribute("formaction") ?? sender.getAttribute("action") ?? "" : null);
    if (url === null || (sender !== control && control.matches("button") && !isSubmit(control))) return null;
    const values = JSON.parse(sender.getAttribute("hx-vals") ?? "{}");
    if (control.matches("button[name]")) values[control.name] ??= control.value;
    return { url: new URL(url, location).pathname, values };
  }

  const holdsTyping = (field) => field.matches("input, textarea") && field.value !== field.defaultValue;

  // What is typed in a search, a filter, a target or a field for one roll is not meant to be kept.
  const isFleeting = (field) =>
    field.matches("[data-fleeting], [name=against]") ||
    (!actionOf(field) && field.form?.getAttribute("method") !== "dialog");

  function describe(control) {
    const form = control.form, action = actionOf(control);
    return {
      tag: control.localName,
      type: control.type ?? "",
      name: control.dataset.field ?? control.name ?? "",
      label: labelOf(control),
      // A pin in a picture is a link of SVG's, whose own `href` is no string.
      href: control.matches("a") ? new URL(control.getAttribute("href"), location).href : "",
      area: control.parentElement.closest("[data-region], [popover], dialog, #feed, #notices, nav")?.id ?? "",
      action,
      sendsAtOnce: control.matches("button[hx-post]"),
      isFleeting: isFleeting(control),
      // The manual says that these are never stored, so leaving their page gives up what they hold.
      keepsNoDraft: !document.getElementById("link") ||
        Boolean(form?.matches("[data-private], [hx-encoding]")),
      hasPassword: Boolean(form?.querySelector("[type=password]")),
      inPopUp: wanderer.wasOpened(control.closest(POP_UPS)),
      sendsTyping: isSubmit(control) && [...form.elements].some(holdsTyping),
      value: control.matches("input, textarea") ? control.value : "",
      options: [...control.options ?? control.list?.options ?? []].filter((option) => !option.disabled)
        .map((option) => option.value),
    };
  }

  function* ancestorsOf(element) {
    for (let each = element.parentElement; each; each = each.parentElement) yield each;
  }

  // The boxes that show only a part of what is in them, from the element outward.
  function* windowsOn(element) {
    for (const box of [element, ...ancestorsOf(element)]) {
      const { overflow, position } = getComputedStyle(box);
      if (box === document.body) return;
      if (box !== element && overflow !== "visible") yield { box, scrolls: /auto|scroll/.test(overflow) };
      if (position === "fixed" || box.matches(":popover-open")) return;
    }
  }

  function isInside({ x, y }, box) {
    const { left, right, top, bottom } = box.getBoundingClientRect();
    return left + 1 < x && x < right - 1 && top + 1 < y && y < bottom - 1;
  }

  function isInView(element) {
    const centre = centreOf(element);
    const isInWindow = centre.x >= 0 && centre.y >= 0 && centre.x < innerWidth && centre.y < innerHeight;
    return isInWindow && windowsOn(element).every(({ box }) => isInside(centre, box));
  }

  // As in a row that shows as many buttons as fit.
  function isLeftOut(element) {
    const [nearest] = windowsOn(element);
    return Boolean(nearest) && !nearest.scrolls && !isInside(centreOf(element), nearest.box);
  }

  // Leaves out what is only for keyboards and screen readers, which is tiny or lies above the page.
  function shownControls() {
    return [...document.querySelectorAll(CONTROLS)].filter((control) => {
      const face = faceOf(control);
      if (control.disabled || !isShown(face)) return false;
      const { width, height, right } = face.getBoundingClientRect();
      return width > 2 && height > 2 && right > 0 && !control.matches(".skip") && !isLeftOut(face);
    });
  }

  function centreOf(control) {
    const face = faceOf(control), { x, y, width, height } = face.getClientRects()[0] ?? new DOMRect();
    return { x: x + width / 2, y: y + height / 2 };
  }

  // Whatever a tap on the control's centre would hit in its place, or null.
  function coverOf(control) {
    const { x, y } = centreOf(control), hit = document.elementFromPoint(x, y) ?? document.documentElement;
    return faceOf(control).contains(hit) || hit.closest("label")?.control === control ? null : hit;
  }

  const isResting = (control) =>
    control.getAnimations().some(({ effect }) => effect.getKeyframes().some((key) => key.pointerEvents));

  // Scrolls to a listed control and waits until it takes taps. Null if it has gone or cannot be reached.
  async function aim(index) {
    const control = listed[index], deadline = performance.now() + REST_MS;
    if (!control?.isConnected) return null;
    for (const block of ["nearest", "center", "start", "end"]) {
      while (isResting(control) && performance.now() < deadline) await wanderer.frame();
      if (!coverOf(control)) break;
      faceOf(control).scrollIntoView({ block, inline: "nearest", behavior: "instant" });
      await wanderer.frame();
      await wanderer.frame(); // An error that has scrolled out of sight brings a notice, which takes room.
    }
    if (!control.isConnected || coverOf(control)) return null;
    [aimedAt, landed] = [control, false];
    const saving = [...document.querySelectorAll("[data-field][hx-post]")].map((field) =>
      actionOf(field).url
    );
    // A map's gestures post by themselves.
    saving.push(...[...document.querySelectorAll("[data-posts-to]")].map(({ dataset }) => dataset.postsTo));
    return { ...centreOf(control), control: describe(control), saving };
  }

  addEventListener("click", ({ target }) => (landed ||= Boolean(aimedAt?.contains(target))), true);

  Object.assign(wanderer, {
    CONTROLS,
    POP_UPS,
    tidy,
    ancestorsOf,
    isShown,
    isInView,
    isLeftOut,
    isSubmit,
    isResting,
    faceOf,
    labelOf,
    actionOf,
    shownControls,
    centreOf,
    coverOf,
    aim,
    // As JSON, which crosses to the test many times faster than objects do.
    list: () => JSON.stringify((listed = shownControls()).map(describe)),
    aimedAt: () => aimedAt,
    hasFocus: () => aimedAt === document.activeElement,
    typedText: () => aimedAt?.value ?? "",
    landed: () => Boolean(landed),
  });
})();
