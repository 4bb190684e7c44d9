// Check 2: no control is covered, and no text is cut off with no way to read it.
(() => {
  const { POP_UPS, ancestorsOf, coverOf, faceOf, isInView, isShown, labelOf, tidy } = wanderer;
  let open = new Map(); // For each open pop-up, whether this person opened it.

  // A pop-up counts as opened on purpose if it appeared on this person's own step. A notice never does.
  function notePopUps(isOwnStep) {
    const popUps = [...document.querySelectorAll(POP_UPS)].filter(isShown);
    const isNotice = (popUp) => popUp.closest("#notices") || popUp.querySelector("#notices");
    open = new Map(popUps.map((popUp) => [popUp, open.get(popUp) ?? (isOwnStep && !isNotice(popUp))]));
  }

  // A bar that stays put while the page scrolls under it hides nothing for good.
  function scrollsClear(control) {
    const places = [...ancestorsOf(control)].map((box) => [box, box.scrollLeft, box.scrollTop]);
    const clear = ["center", "start", "end"].some((block) => {
      faceOf(control).scrollIntoView({ block, inline: "center", behavior: "instant" });
      const cover = coverOf(control);
      return !cover || isUnderOwnPopUp(control, cover);
    });
    for (const [box, left, top] of places) box.scrollTo({ left, top, behavior: "instant" });
    return clear;
  }

  function isUnderOwnPopUp(control, cover) {
    const popUp = cover.closest(POP_UPS);
    if (!open.get(popUp)) return false;
    if (popUp.contains(control)) return false;
    // Suggestions come unasked, so they must leave the way to send what is being typed.
    const isWayToSend = wanderer.isSubmit(control) && control.form === document.activeElement.form;
    return !(popUp.matches("[role=listbox]") && isWayToSend);
  }

  const lasting = (id) => id.replace(/[0-9a-f]{12}|\d+/g, "");
  const areaOf = (element) => {
    const area = element.closest("[id], nav, header");
    return area?.id ? `#${lasting(area.id)}` : area?.localName ?? "the page";
  };
  const nameOf = (element) =>
    element.id
      ? `#${lasting(element.id)}`
      : [element.localName, element.classList[0]].filter(Boolean).join(".");

  // One fault for each thing that covers, however many controls lie under it.
  function covered() {
    return wanderer.shownControls().flatMap((control) => {
      if (!isInView(faceOf(control)) || wanderer.isResting(control)) return [];
      const cover = coverOf(control);
      if (!cover || isUnderOwnPopUp(control, cover)) return [];
      // Things on a map stand where people put them, and are reached by panning or by keys.
      if (control.closest("#ground") && !cover.closest(POP_UPS)) return [];
      if (scrollsClear(control)) return [];
      const whole = [cover, ...ancestorsOf(cover)].findLast((each) => !each.contains(control)) ?? cover;
      const part = cover.closest("field-error, #notices, [data-region]");
      const name = part && whole.contains(part) ? part : whole;
      return [{
        kind: `${nameOf(name)} covers a control${control.closest(POP_UPS) ? " in a pop-up" : ""}`,
        detail: `“${labelOf(control)}” in ${areaOf(control)} is under “${
          tidy(cover.textContent).slice(0, 60)
        }”`,
      }];
    });
  }

  // Text that runs past the edge of a box that cannot be scrolled.
  function cutTextIn(box) {
    const wide = box.scrollWidth > box.clientWidth + 1, tall = box.scrollHeight > box.clientHeight + 1;
    if (!(wide || tall) || box.clientWidth <= 2 || box.matches("input, textarea, select")) return null;
    const { overflowX, overflowY } = getComputedStyle(box);
    const across = wide && /hidden|clip/.test(overflowX), down = tall && /hidden|clip/.test(overflowY);
    if (!across && !down) return null;
    const edge = box.getBoundingClientRect(), range = new Range();
    const texts = document.createTreeWalker(box, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      const text = texts.currentNode, parent = text.parentElement;
      if (!text.data.trim() || !isShown(parent) || parent.closest(".unseen")) continue;
      if (parent.closest("button") && wanderer.isLeftOut(parent.closest("button"))) continue;
      const between = [parent, ...ancestorsOf(parent)].filter((each) => each !== box && box.contains(each));
      if (between.some((each) => each.matches(POP_UPS) || getComputedStyle(each).overflow !== "visible")) {
        continue;
      }
      range.selectNode(text);
      const { right, bottom } = range.getBoundingClientRect();
      if ((across && right > edge.right + 2) || (down && bottom > edge.bottom + 6)) return text;
    }
    return null;
  }

  // It leads to where it is shown whole, has a tooltip, or stands whole somewhere else on the page.
  function canBeRead(text) {
    const whole = tidy(text.data), parent = text.parentElement;
    if (parent.closest("a[href], summary, [popovertarget], [hx-get], [aria-expanded]")) return true;
    if (tidy(parent.closest("[title]")?.title ?? "").includes(whole)) return true;
    return tidy(document.body.innerText).split(whole).length > 2;
  }

  // The boxes that can cut text off. Measuring is slow, so it passes over what is not drawn, and over whole list
  // items that are out of the window, which is most of a feed.
  function boxesIn(parent, found = []) {
    for (const box of parent.children) {
      const { display, contentVisibility, overflow } = getComputedStyle(box);
      if (box.matches("svg, select") || display === "none" || contentVisibility === "hidden") continue;
      const { top, bottom } = box.localName === "li" ? box.getBoundingClientRect() : {};
      if (bottom < 0 || top > innerHeight) continue;
      if (/hidden|clip/.test(overflow)) found.push(box);
      boxesIn(box, found);
    }
    return found;
  }

  function clipped() {
    return boxesIn(document.body).flatMap((box) => {
      const text = cutTextIn(box);
      if (!text || canBeRead(text) || !isInView(box)) return [];
      return [{
        kind: `${nameOf(box)} in ${areaOf(box)} cuts off its text`,
        detail: tidy(text.data).slice(0, 120),
      }];
    });
  }

  Object.assign(wanderer, {
    notePopUps,
    wasOpened: (popUp) => Boolean(open.get(popUp)),
    obscured: () => [...covered(), ...clipped()],
  });
})();
