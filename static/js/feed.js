// Where new entries go besides the feed: the card that rises over the sheet, the strip and the screen reader.
(() => {
  const STRIP_MS = 6000, MOST_TOLD = 200;
  const [result, strip, announcer] = ["result", "strip", "announcer"].map((id) =>
    document.getElementById(id)
  );
  const told = new Set(), unspoken = new DocumentFragment();
  const seqOf = (item) => Number(item.dataset.seq);
  const page = document.body.dataset;
  if (!page.table) return;
  let stripTimer, decided, risenEarly;

  const isShown = (element) => element.offsetParent && getComputedStyle(element).visibility === "visible";
  const isAsking = () => Boolean(result?.querySelector(".ask"));

  function speak() {
    announcer.append(unspoken);
    while (announcer.children.length > 20) announcer.firstChild.remove();
  }

  // A roll comes both as a reply and on the stream, and is told once.
  function tell(item) {
    const sentence = item.dataset.say, seq = item.dataset.seq ?? sentence + Date.now();
    if (told.has(seq) || !item.matches(".card, .say, .asked")) return;
    told.add(seq);
    if (told.size > MOST_TOLD) told.delete(told.values().next().value);
    const spoken = Object.assign(document.createElement("p"), { textContent: sentence });
    spoken.dataset.told = seq;
    // This makes the browser check the whole page's style, which the roll should not wait for.
    if (unspoken.childElementCount === 0) twofold.afterFrame(speak);
    unspoken.append(spoken);
    if (!strip || item.matches(".asked")) return;
    if (item.dataset.seat === page.seat && !item.matches(".outcome")) return;
    if (item.dataset.characters?.split(" ").includes(page.character) && !isAsking()) {
      twofold.guardTaps(); // It comes unasked, perhaps as a finger nears the last card's ✕.
      return raise(decided = item.cloneNode(true));
    }
    // The outcome first, as a long name would fill the line.
    const [verdict, who] = [".verdict strong", "header .grow"].map((part) =>
      item.querySelector(part)?.textContent
    );
    strip.textContent = verdict ? `${verdict} · ${who}` : sentence;
    strip.dataset.told = seq;
    clearTimeout(stripTimer);
    stripTimer = setTimeout(() => strip.replaceChildren(), STRIP_MS);
  }

  // The stream's copy of one's own roll usually comes a frame or two before the reply.
  const isAwaited = (item) =>
    twofold.outbox.waiting[0]?.url === `${page.table}roll` && item.dataset.seat === page.seat &&
    item.matches(".card:not(.outcome)") && !told.has(item.dataset.seq) &&
    result && !isAsking() && !twofold.showsPane("story");

  document.addEventListener("twofold:entry", ({ detail: { entry } }) => {
    // Words that are struck from one entry may have been told with others too.
    if (entry.dataset.target) forget("[data-told]");
    if (isAwaited(entry)) raise(risenEarly = entry.cloneNode(true));
    tell(entry);
  });

  document.addEventListener("twofold:amended", ({ detail: { amended } }) => {
    if (amended.dataset.call && amended.dataset.holds) return; // A call that has filled in further.
    result?.querySelector(`[data-seq="${seqOf(amended)}"]`)?.remove();
    forget(`[data-told="${seqOf(amended)}"]`);
    if (decided && seqOf(decided) === seqOf(amended)) decided = null;
  });

  function forget(selector) {
    speak();
    for (const spoken of announcer.querySelectorAll(selector)) spoken.remove();
    if (strip?.matches(selector)) strip.replaceChildren();
  }

  function raise(item) {
    if (!item.querySelector(".dismiss")) {
      item.append(document.getElementById("dismiss").content.cloneNode(true));
    }
    // A card alone moves no button that acts, and measuring the page would delay it.
    const movesButtons = item.matches(".ask") || isAsking() || document.querySelector("#calls > *");
    if (movesButtons) twofold.guardTaps();
    result.replaceChildren(item);
    htmx.trigger(result, "twofold:drawn");
  }

  result?.addEventListener("twofold:reply", (event) => {
    if (event.target !== result) return;
    event.preventDefault();
    const item = twofold.parse(event.detail), asks = item.matches(".ask");
    if (risenEarly && seqOf(risenEarly) === seqOf(item)) return;
    if (!asks) tell(item);
    if (item.dataset.seq) twofold.addToFeed?.(item);
    // A contest's verdict may overtake the reply to the roll that decided it.
    raise(decided && seqOf(decided) > seqOf(item) ? decided : item);
    htmx.process(item);
    if (asks) item.querySelector("button").focus();
  });

  // A risen card must not cover the field being typed in.
  document.getElementById("sheet")?.addEventListener(
    "focusin",
    ({ target }) => target.matches("input:not([type=radio])") && !isAsking() && result.replaceChildren(),
  );

  // An answered question or call takes its button with it, so the focus goes back to the last row rolled.
  let lastRow;
  document.addEventListener("twofold:drawn", () => {
    if (document.activeElement === document.body && lastRow?.isConnected) {
      lastRow.focus({ preventScroll: true });
    }
    lastRow = document.activeElement.closest("#rise") ? lastRow : null;
  });

  document.addEventListener("click", ({ target }) => {
    if (target.closest("#rise")) lastRow ??= document.querySelector("button.row");
    else if (target.closest("button.row")) lastRow = target.closest("button.row");
    if (target.matches(".dismiss")) {
      twofold.guardTaps();
      if (target.closest(".call")) target.closest(".call").classList.add("dismissed");
      else result.replaceChildren();
    }
  });

  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") {
      result?.replaceChildren();
      if (event.target.id === "box-text") event.target.blur();
    }
    const typing = event.target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
    if (typing || event.ctrlKey || event.metaKey || event.altKey || localStorage.shortcuts === "off") return;
    if (/^[1-4]$/.test(event.key)) {
      [...document.querySelectorAll(`[name=difficulty][value="${event.key}"]`)].find(isShown)?.click();
    }
    const box = event.key === "/" && document.getElementById("box-text");
    if (!box) return;
    event.preventDefault();
    if (isShown(box)) return box.focus();
    addEventListener("hashchange", () => box.focus(), { once: true });
    location.hash = "story";
  });
})();
