// What test_every_page.py asks of a page. Each answer is a list of faults.
window.looking = {
  shown: (selector) =>
    [...document.querySelectorAll(selector)].filter((each) =>
      each.checkVisibility({ visibilityProperty: true })
    ),
  named: (fault, elements) => elements.slice(0, 3).map((each) => `${fault}: ${each.outerHTML.slice(0, 140)}`),

  // A control counts with its label, or an ::after that extends it. Those in a sentence are exempt.
  tooSmall() {
    const small = this.shown("button, .button, summary, select, input, nav a")
      .filter((each) => !each.closest(".prose, .story"))
      .filter((control) =>
        [control, control.closest("label") ?? control].every((each) => {
          const reach = getComputedStyle(each, "::after"), least = (side) => parseFloat(reach[side]) || 0;
          return Math.max(each.offsetWidth, least("width")) < 44 ||
            Math.max(each.offsetHeight, least("height")) < 44;
        })
      );
    return this.named("under 44 px", small);
  },

  // A box scrolls for a value that does not fit, so each placeholder is tried as one.
  misfits() {
    const clipped = this.shown("[placeholder]").filter((box) => {
      if (!box.checkVisibility({ opacityProperty: true })) return false;
      const typed = box.value;
      const { fontFamily, fontSize } = getComputedStyle(box, "::placeholder");
      Object.assign(box.style, { fontFamily, fontSize });
      box.value = box.placeholder;
      const over = box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight + 1;
      box.value = typed;
      box.style.fontFamily = box.style.fontSize = "";
      return over;
    });
    const sideways = document.documentElement.scrollWidth > innerWidth
      ? [`scrolls sideways at ${innerWidth}`]
      : [];
    return [...sideways, ...this.named(`clipped placeholder at ${innerWidth}`, clipped)];
  },

  // Marks one piece of text for each pairing of ink and grounds that is not among those `known`.
  newInks(known) {
    const found = [];
    for (const each of this.shown("body *:not(.unseen, :disabled)")) {
      if (![...each.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim())) {
        continue;
      }
      const layers = new Set([`ink ${getComputedStyle(each).color}`]);
      for (let under = each; under; under = under.parentElement) {
        const style = getComputedStyle(under);
        layers.add(style.backgroundColor).add(style.opacity);
      }
      const ink = [...layers].join();
      if (known.includes(ink) || found.includes(ink)) continue;
      found.push(ink);
      each.dataset.ink = "";
    }
    return found;
  },

  async faintIn(accents) {
    const faults = [];
    const options = { runOnly: ["color-contrast"], resultTypes: ["violations"], selectors: false };
    for (const accent of accents) {
      for (const each of document.querySelectorAll("body, [data-accent]")) each.dataset.accent = accent;
      const { violations } = await axe.run("[data-ink]", options);
      faults.push(
        ...violations.flatMap(({ nodes }) => nodes.map(({ html }) => `faint in ${accent}: ${html}`)),
      );
    }
    return faults;
  },

  // Returns how many presses of Tab go round the page. A date takes four, or eight with a time, and a box that scrolls takes one.
  watchFocus() {
    this.controls = this.shown("a[href], button, summary, input, select, textarea").filter((each) =>
      !each.disabled
    );
    this.reached = new Set();
    this.unmarked = [];
    document.addEventListener("keydown", () => {
      const at = document.activeElement;
      if (at === document.body || this.reached.has(at)) return;
      this.reached.add(at);
      const ringed = [at, at.parentElement, at.closest("form") ?? at].some((each) => {
        const style = getComputedStyle(each);
        return style.outlineStyle !== "none" && parseFloat(style.outlineWidth) >= 2 && style.opacity !== "0";
      });
      if (!ringed) this.unmarked.push(at);
    });
    const dates = this.shown("[type=date]").length * 3 + this.shown("[type=datetime-local]").length * 7;
    return this.controls.length + dates + this.shown("[tabindex='0']").length + 4;
  },

  // The arrow keys move within a group of radio buttons.
  missedByTab() {
    const groups = [...this.reached].filter((each) => each.type === "radio").map((each) => each.name);
    const missed = this.controls.filter((each) =>
      each.isConnected && !this.reached.has(each) && !(each.type === "radio" && groups.includes(each.name))
    );
    return [...this.named("out of Tab's reach", missed), ...this.named("no focus ring", this.unmarked)];
  },
};
