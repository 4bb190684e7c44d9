// The feed: a window on the log that reads downward, stays at its end and never moves what is being read.
(() => {
  const MOST_ELEMENTS = 2500, NEAR_PX = 300, END = 999_999_999;
  const [feed, newest] = ["feed", "newest"].map((id) => document.getElementById(id));
  if (!feed) return;
  const page = document.body.dataset, elements = feed.getElementsByTagName("*");
  const drawnAt = new Map(); // By call, since a reply and the stream can overtake each other.
  let atEnd = true, scrolled = 0, meanwhile = null;

  const child = (selector) => feed.querySelector(`:scope > ${selector}`);
  const items = () => [...feed.querySelectorAll(":scope > [data-seq]")];
  const placeOf = (item) => Number(item.dataset.place ?? item.dataset.seq);
  const lastOf = (item) => Number(item.dataset.last ?? item.dataset.seq);
  const edge = (side, otherwise) => Number(child(`.${side}`)?.dataset.from ?? otherwise);
  const isLoaded = (seq) => edge("earlier", 0) <= seq && seq <= edge("later", END);
  const topOf = (item) => item.getBoundingClientRect().top - feed.getBoundingClientRect().top;
  const isAbove = (item) => topOf(item) + item.offsetHeight < 0;

  function scrollTo(top) {
    feed.scrollTop = top;
    scrolled = feed.scrollTop;
  }

  // Only the reader's own scrolling up leaves the end: the feed's growing does not.
  function notePlace() {
    if (!feed.clientHeight) return;
    const near = feed.scrollHeight - feed.clientHeight - feed.scrollTop < 24;
    atEnd = !child(".later") && (near || (atEnd && feed.scrollTop >= scrolled));
    scrolled = feed.scrollTop;
    if (atEnd) newest.hidden = true;
  }

  // Safari has no scroll anchoring of its own. A small line may fold away, so it makes a poor anchor.
  function steadily(change) {
    notePlace();
    const inSight = atEnd ? [] : items().filter((item) => item.offsetHeight && !isAbove(item));
    const anchor = inSight.find((item) => !item.matches(".event")) ?? inSight.at(-1);
    const top = anchor && topOf(anchor);
    change();
    if (atEnd) scrollTo(feed.scrollHeight);
    else if (anchor?.isConnected) scrollTo(feed.scrollTop + topOf(anchor) - top);
  }

  function setEdge(side, from) {
    child(`.${side}`)?.remove();
    if (!from) return;
    feed.insertAdjacentHTML(
      side === "earlier" ? "afterbegin" : "beforeend",
      `<li class="${side}" data-from="${from}">
        <button type="button" class="quiet small">Show ${side}</button></li>`,
    );
  }

  // Drops items from the end that is further from the reader.
  function trim() {
    if (elements.length <= MOST_ELEMENTS) return;
    const side = atEnd || feed.scrollTop > feed.scrollHeight / 2 ? "earlier" : "later";
    const spare = side === "earlier" ? items().reverse() : items();
    steadily(() => {
      while (spare.length > 1 && elements.length > MOST_ELEMENTS * 0.8) spare.pop().remove();
      child(".since:not([data-seq] + .since:has(+ [data-seq]))")?.remove();
      setEdge(side, placeOf(spare.at(-1)));
    });
  }

  // A call that was made before the window stands where it was last answered.
  function seat(item) {
    if (!isLoaded(placeOf(item))) item.dataset.place = lastOf(item);
    return isLoaded(placeOf(item));
  }

  function insert(item) {
    const next = items().find((other) => placeOf(other) > placeOf(item)) ?? child(".later");
    feed.insertBefore(item, next?.previousElementSibling?.matches(".since") ? next.previousSibling : next);
    htmx.trigger(item, "twofold:drawn");
  }

  function put(item, { amends } = {}) {
    const { seq, call, holds } = item.dataset;
    if (!holds && child(`[data-holds~="${seq}"]`)) return;
    const old = child(call ? `[data-call="${call}"]` : `[data-seq="${seq}"]`);
    if (old && !amends) return;
    // An answer to a call that has scrolled out of sight brings the call along.
    if (old && atEnd && lastOf(item) > lastOf(old) && isAbove(old)) {
      old.remove();
      item.dataset.place = lastOf(item);
    }
    if (old?.isConnected) {
      item.dataset.place = placeOf(old);
      twofold.morph(old, item);
    } else if (seat(item)) insert(item);
    else return;
    for (const held of holds?.split(" ") ?? []) child(`[data-seq="${held}"]:not([data-holds])`)?.remove();
  }

  // `side` is "earlier", "later" or "newest". What arrives during the request is put in again after it.
  async function load(side) {
    if (meanwhile) return;
    meanwhile = [];
    const from = edge(side, END),
      address = `${page.table}feed/${side === "later" ? "later?after=" : ""}${from}`;
    const markup = await twofold.get(address).then((reply) => reply.ok && reply.text()).catch(() => false);
    const arrived = meanwhile;
    meanwhile = null;
    if (markup === false || from !== edge(side, END)) return;
    const fresh = Object.assign(document.createElement("template"), { innerHTML: markup }).content;
    const hadFocus = child(`.${side}:focus-within`);
    steadily(() => {
      if (side === "newest") feed.replaceChildren(), atEnd = newest.hidden = true;
      const moved = side === "later" ? side : "earlier";
      setEdge(moved, fresh.querySelector(`.${moved}`)?.dataset.from);
      for (const item of [...fresh.children]) if (item.dataset.seq) put(item);
      for (const [item, how] of arrived) put(item, how);
    });
    if (hadFocus) (child(`.${side}`)?.firstElementChild ?? feed).focus({ preventScroll: true });
    trim();
  }

  function toTheEnd() {
    if (child(".later")) return load("newest");
    atEnd = newest.hidden = true;
    scrollTo(feed.scrollHeight);
  }

  twofold.addToFeed = (item, how) => {
    meanwhile?.push([item.cloneNode(true), how]);
    const isNews = lastOf(item) > Math.max(...items().map(lastOf));
    const isOwn = item.dataset.seat === page.seat && item.matches(".say, .card");
    steadily(() => put(item.cloneNode(true), how));
    if (isNews && isOwn) toTheEnd();
    else if (isNews && !atEnd) newest.hidden = false;
    trim();
  };

  document.addEventListener("twofold:entry", ({ detail }) => twofold.addToFeed(detail.entry));
  document.addEventListener("twofold:amended", ({ detail: { amended, at } }) => {
    const { call, holds } = amended.dataset;
    if (holds && at < drawnAt.get(call)) return;
    if (holds) drawnAt.set(call, at);
    twofold.addToFeed(amended, { amends: true });
  });

  feed.addEventListener("scroll", () => {
    const wentUp = feed.scrollTop < scrolled;
    notePlace();
    const below = feed.scrollHeight - feed.clientHeight - feed.scrollTop;
    if (wentUp && !atEnd && feed.scrollTop < NEAR_PX && child(".earlier")) load("earlier");
    else if (below < NEAR_PX && child(".later")) load("later");
  }, { passive: true });

  feed.addEventListener("click", ({ target }) => {
    if (target.matches(".earlier > button, .later > button")) load(target.parentNode.className);
    if (!target.matches(".fold")) return;
    let line = target.parentNode;
    while (line.previousElementSibling?.matches(".event")) line = line.previousElementSibling;
    for (; line?.matches(".event"); line = line.nextElementSibling) line.classList.add("unfolded");
    target.parentNode.querySelector(".when").focus({ preventScroll: true });
    notePlace();
  });
  newest.addEventListener("click", () => (feed.focus({ preventScroll: true }), toTheEnd()));

  items().forEach(seat);
  // A page says what it has seen only as it goes, which is too late for the page that replaces it.
  const kept = `seen ${page.seat}`, seen = Math.max(page.seen, sessionStorage[kept] ?? 0);
  addEventListener("pagehide", () => (sessionStorage[kept] = Math.max(seen, ...items().map(lastOf))));
  const unread = seen && items().find((item) => lastOf(item) > seen);
  if (unread) unread.insertAdjacentHTML("beforebegin", `<li class="since">New since your last visit</li>`);

  // The feed may have no size until its tab is chosen, and changes size with the keyboard and the fonts.
  let opened = !unread;
  if (!unread) toTheEnd();
  function settle() {
    if (!feed.clientHeight) return;
    if (opened) return atEnd && scrollTo(feed.scrollHeight);
    opened = true;
    atEnd = false;
    scrollTo(feed.scrollTop + topOf(child(".since") ?? items()[0]) - 8);
    notePlace();
    newest.hidden = atEnd;
  }
  settle();
  new ResizeObserver(settle).observe(feed);
  document.fonts.addEventListener("loadingdone", settle);
})();
