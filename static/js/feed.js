// Where new entries go: the feed, the card that rises over the sheet, the strip and the screen reader.
(() => {
  const KEPT = 300, STRIP_MS = 6000;
  const [feed, result, strip, announcer] = ["feed", "result", "strip", "announcer"].map((id) => document.getElementById(id));
  const told = new Set();
  const seqOf = (item) => Number(item.dataset.seq);
  let stripTimer;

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
    if (!strip || (item.dataset.seat === document.body.dataset.seat && !item.matches(".outcome"))) return;
    strip.textContent = sentence;
    clearTimeout(stripTimer);
    stripTimer = setTimeout(() => strip.replaceChildren(), STRIP_MS);
  }

  document.addEventListener("twofold:entry", ({ detail: { entry, amended } }) => {
    tell(entry);
    place(entry.cloneNode(true));
    if (!amended) return;
    amended.dataset.amended = "yes";
    place(amended.cloneNode(true));
    result?.querySelector(`[data-seq="${seqOf(amended)}"]`)?.remove();
  });

  result?.addEventListener("htmx:afterSwap", () => {
    const item = result.firstElementChild;
    if (item.matches(".ask")) item.querySelector("button").focus();
    else tell(item);
    if (item.dataset.seq) place(item.cloneNode(true));
    item.append(document.getElementById("dismiss").content.cloneNode(true));
    htmx.trigger(result, "twofold:drawn");
  });

  // An answered question or call takes its button with it, so the focus goes back to the last row rolled.
  let lastRow;
  document.addEventListener("twofold:drawn", () => {
    if (document.activeElement === document.body && lastRow?.isConnected) lastRow.focus({ preventScroll: true });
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
      for (let item = target.closest("li"); item?.matches(".edit"); item = item.nextElementSibling) item.classList.add("unfolded");
    }
  });

  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") result?.replaceChildren();
    const typing = event.target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
    if (typing || event.ctrlKey || event.metaKey || event.altKey || localStorage.shortcuts === "off") return;
    if (/^[1-4]$/.test(event.key)) document.querySelector(`[name=difficulty][value="${event.key}"]`)?.click();
    const box = event.key === "/" && document.querySelector("[name=roll]");
    if (!box) return;
    event.preventDefault();
    if (!box.offsetParent) location.hash = "rolls";
    box.focus();
  });

  // On a phone, the sheet and the feed are two tabs of one page.
  function markTab() {
    const [sheet, rolls] = document.querySelectorAll("[data-tab]");
    const onRolls = location.hash === "#rolls";
    if (sheet) [sheet.ariaCurrent, rolls.ariaCurrent] = onRolls ? [null, "page"] : ["page", null];
  }
  addEventListener("hashchange", markTab);
  markTab();
})();
