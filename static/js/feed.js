// Where new entries go: the feed, the card that rises over the sheet, the strip and the screen reader.
(() => {
  const MOST_ELEMENTS = 2500, MOST_POSTPONED = 30, STRIP_MS = 6000;
  const [feed, result, strip, announcer] = ["feed", "result", "strip", "announcer"].map((id) =>
    document.getElementById(id)
  );
  const told = new Set(), postponed = new Map();
  const seqOf = (item) => Number(item.dataset.seq);
  const page = document.body.dataset;
  if (!page.table) return;
  let stripTimer, decided, skipped = 0;

  const entries = () => [...feed.querySelectorAll(":scope > [data-seq]")];
  const size = () => feed.getElementsByTagName("*").length;
  const topOf = (item) => item.getBoundingClientRect().top;
  const isAsking = () => Boolean(result?.querySelector(".ask"));

  function place(item) {
    if (!feed) return;
    const items = entries(), below = items.find((other) => seqOf(other) <= seqOf(item));
    if (below && seqOf(below) === seqOf(item)) {
      if (item.dataset.say === below.dataset.say && !item.dataset.amended) return;
      below.replaceWith(item);
    } else if (below && below === items[0] && (postponed.size || !makeRoom([...items]))) {
      return postpone(item);
    } else if (below) {
      item.classList.add("fresh");
      (below.previousElementSibling?.matches(".since") ? below.previousElementSibling : below).before(item);
    } else if (!feed.querySelector(".earlier")) {
      feed.append(item);
    }
    htmx.trigger(item, "twofold:drawn");
  }

  // Drops the oldest entries, as far up as the reader has not scrolled. Returns whether there is room now.
  function makeRoom(items) {
    if (size() < MOST_ELEMENTS) return true;
    const reached = items.findLastIndex((item) => item.offsetParent && topOf(item) < innerHeight);
    const spare = items.splice(Math.max(reached + 1, 1));
    if (!spare.length) return false;
    while (spare.length && size() > MOST_ELEMENTS * 0.8) spare.pop().remove();
    offerEarlier(spare.at(-1) ?? items.at(-1));
    return size() < MOST_ELEMENTS;
  }

  function offerEarlier(oldest) {
    while (oldest.nextElementSibling) oldest.nextElementSibling.remove();
    feed.insertAdjacentHTML(
      "beforeend",
      `<li class="earlier"><button type="button" id="earlier" class="quiet" hx-target="closest li"
        hx-swap="outerHTML" hx-get="${page.table}feed/${seqOf(oldest)}">Show earlier</button></li>`,
    );
    htmx.process(feed.lastElementChild);
  }

  // While someone reads the far end of a full feed, the newest entries wait until its top is in sight again.
  function postpone(item) {
    if (seqOf(item) <= skipped) return;
    postponed.set(seqOf(item), item);
    if (postponed.size > MOST_POSTPONED) postponed.delete(skipped = Math.min(...postponed.keys()));
    topInSight.observe(entries().find((entry) => entry.offsetParent) ?? feed);
  }

  const topInSight = new IntersectionObserver((sightings) => {
    if (!sightings.some((sighting) => sighting.isIntersecting)) return;
    topInSight.disconnect();
    const items = [...postponed.values()].sort((one, other) => seqOf(other) - seqOf(one));
    feed.prepend(...items);
    if (skipped) offerEarlier(items.at(-1));
    postponed.clear();
    skipped = 0;
    htmx.trigger(feed, "twofold:drawn");
  });

  // A roll comes both as a reply and on the stream, and is told once.
  function tell(item) {
    const sentence = item.dataset.say, seq = item.dataset.seq ?? sentence + Date.now();
    if (told.has(seq) || !item.matches(".card, .say, .asked")) return;
    told.add(seq);
    const spoken = Object.assign(document.createElement("p"), { textContent: sentence });
    spoken.dataset.told = seq;
    announcer.append(spoken);
    if (announcer.children.length > 20) announcer.firstChild.remove();
    if (!strip || item.matches(".asked")) return;
    if (item.dataset.seat === page.seat && !item.matches(".outcome")) return;
    if (item.dataset.characters?.split(" ").includes(page.character) && !isAsking()) {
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

  document.addEventListener("twofold:entry", ({ detail: { entry } }) => {
    // Words that are struck from one entry may have been told with others too.
    if (entry.dataset.target) forget("[data-told]");
    tell(entry);
    place(entry.cloneNode(true));
  });

  document.addEventListener("twofold:amended", ({ detail: { amended } }) => {
    amended.dataset.amended = "yes";
    place(amended.cloneNode(true));
    result?.querySelector(`[data-seq="${seqOf(amended)}"]`)?.remove();
    forget(`[data-told="${seqOf(amended)}"]`);
    if (decided && seqOf(decided) === seqOf(amended)) decided = null;
  });

  function forget(selector) {
    for (const spoken of announcer.querySelectorAll(selector)) spoken.remove();
    if (strip?.matches(selector)) strip.replaceChildren();
  }

  function raise(item) {
    if (!item.querySelector(".dismiss")) {
      item.append(document.getElementById("dismiss").content.cloneNode(true));
    }
    twofold.guardTaps();
    result.replaceChildren(item);
    // Beside the feed it shows only if the feed's top has scrolled away.
    result.classList.toggle("afloat", feed?.getBoundingClientRect().top < 0);
    htmx.trigger(result, "twofold:drawn");
  }

  result?.addEventListener("htmx:afterSwap", () => {
    const item = result.firstElementChild, asks = item.matches(".ask");
    if (!asks) tell(item);
    if (item.dataset.seq) place(item.cloneNode(true));
    // A contest's verdict may overtake the reply to the roll that decided it.
    raise(decided && seqOf(decided) > seqOf(item) ? decided : item);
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
    if (target.matches(".fold")) {
      target.closest("li").querySelector("a").focus();
      for (let item = target.closest("li"); item?.matches(".edit"); item = item.nextElementSibling) {
        item.classList.add("unfolded");
      }
    }
  });

  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") {
      result?.replaceChildren();
      if (event.target.name === "roll") event.target.blur();
    }
    const typing = event.target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
    if (typing || event.ctrlKey || event.metaKey || event.altKey || localStorage.shortcuts === "off") return;
    if (/^[1-4]$/.test(event.key)) document.querySelector(`[name=difficulty][value="${event.key}"]`)?.click();
    const box = event.key === "/" && document.querySelector("[name=roll]");
    if (!box) return;
    event.preventDefault();
    if (!box.offsetParent) location.hash = "rolls";
    box.focus();
  });
})();
