// Where new entries go: the feed, the card that rises over the sheet, the strip and the screen reader.
(() => {
  const KEPT = 300, STRIP_MS = 6000;
  const [feed, result, strip, announcer] = ["feed", "result", "strip", "announcer"].map((id) =>
    document.getElementById(id)
  );
  const told = new Set();
  const seqOf = (item) => Number(item.dataset.seq);
  const page = document.body.dataset;
  if (!page.table) return;
  let stripTimer, decided;

  function place(item) {
    if (!feed) return;
    const items = [...feed.querySelectorAll(":scope > [data-seq]")];
    const below = items.find((other) => seqOf(other) <= seqOf(item));
    if (below && seqOf(below) === seqOf(item)) {
      if (item.dataset.say === below.dataset.say && !item.dataset.amended) return;
      below.replaceWith(item);
    } else if (below) {
      item.classList.add("fresh");
      (below.previousElementSibling?.matches(".since") ? below.previousElementSibling : below).before(item);
    } else if (!feed.querySelector(".earlier")) {
      feed.append(item);
    }
    const earlier = feed.querySelector(".earlier button");
    if (items.length > KEPT && earlier && scrollY < 200) {
      items.pop().remove();
      earlier.setAttribute("hx-get", earlier.getAttribute("hx-get").replace(/\d+$/, seqOf(items.at(-1))));
      htmx.process(earlier);
    }
    htmx.trigger(feed, "twofold:drawn");
  }

  // A roll comes both as a reply and on the stream, and is told once.
  function tell(item) {
    const sentence = item.dataset.say, seq = item.dataset.seq ?? sentence + Date.now();
    if (told.has(seq) || !item.matches(".card, .say, .asked")) return;
    told.add(seq);
    announcer.append(Object.assign(document.createElement("p"), { textContent: sentence }));
    if (announcer.children.length > 20) announcer.firstChild.remove();
    if (!strip || item.matches(".asked")) return;
    if (item.dataset.seat === page.seat && !item.matches(".outcome")) return;
    if (item.dataset.characters?.split(" ").includes(page.character)) {
      return raise(decided = item.cloneNode(true));
    }
    // The outcome first, as a long name would fill the line.
    const [verdict, who] = [".verdict strong", "header .grow"].map((part) =>
      item.querySelector(part)?.textContent
    );
    strip.textContent = verdict ? `${verdict} · ${who}` : sentence;
    clearTimeout(stripTimer);
    stripTimer = setTimeout(() => strip.replaceChildren(), STRIP_MS);
  }

  document.addEventListener("twofold:entry", ({ detail: { entry } }) => {
    tell(entry);
    place(entry.cloneNode(true));
  });

  document.addEventListener("twofold:amended", ({ detail: { amended } }) => {
    amended.dataset.amended = "yes";
    place(amended.cloneNode(true));
    result?.querySelector(`[data-seq="${seqOf(amended)}"]`)?.remove();
  });

  function raise(item) {
    if (!item.querySelector(".dismiss")) {
      item.append(document.getElementById("dismiss").content.cloneNode(true));
    }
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
    ({ target }) => target.matches("input:not([type=radio])") && result.replaceChildren(),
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
