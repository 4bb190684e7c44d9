// The feed: a window on the log that reads downward, stays at its end and never moves what is being read.
(() => {
  const MOST_ELEMENTS = 2500, NEAR_PX = 300, END = 999_999_999, REPORT_MS = 1000;
  const OOC = ".ooc:not(.secret)";
  const [main, feed, newest, folder] = ["main", "feed", "newest", "fold-ooc"].map((id) =>
    document.getElementById(id)
  );
  if (!feed) return;
  const page = document.body.dataset, elements = feed.getElementsByTagName("*");
  const wide = matchMedia("(min-width: 861px)"), kept = twofold.storage("story");
  const drawnAt = new Map(); // By call or post, since a reply and the stream can overtake each other.
  const arrivals = [];
  let atEnd = true, scrolled = 0, atMarker = false, meanwhile = null, inserted = [];
  // A page that has just gone may have said what it saw too late for this one.
  let reported = Number(page.seen), seen = Math.max(reported, sessionStorage[`seen ${page.seat}`] ?? 0);
  let reporting, backlog = 0;
  // A link can lead to one post. What was unread before it stays so, until the reader goes back to it.
  let linked = Number(new URLSearchParams(location.search).get("at"));
  let skipped = document.getElementById("skipped");
  if (linked) history.replaceState(null, "", location.pathname + location.hash);

  const child = (selector) => feed.querySelector(`:scope > ${selector}`);
  const items = () => [...feed.querySelectorAll(":scope > [data-seq]")];
  const placeOf = (item) => Number(item.dataset.place ?? item.dataset.seq);
  const lastOf = (item) => Number(item.dataset.last ?? item.dataset.seq);
  const edge = (side, otherwise) => Number(child(`.${side}`)?.dataset.from ?? otherwise);
  const isLoaded = (seq) => edge("earlier", 0) <= seq && seq <= edge("later", END);
  const topOf = (item) => item.getBoundingClientRect().top - feed.getBoundingClientRect().top;
  const isAbove = (item) => topOf(item) + item.offsetHeight < 0;
  const itemFrom = (seq) => items().find((item) => placeOf(item) >= seq);
  const isUnread = (item) => seen && lastOf(item) > seen && item.dataset.seat !== page.seat;
  // On a phone, another pane may cover the story. Nothing is measured then, since that would delay a roll.
  const isInSight = () => !document.hidden && (wide.matches || main.dataset.pane === "story");

  // Setting `hidden` costs a restyle even when it changes nothing.
  const hide = (button, hidden = true) => button.toggleAttribute("hidden", hidden);

  function scrollTo(top) {
    feed.scrollTop = top;
    scrolled = feed.scrollTop;
  }

  // Only the reader's own scrolling up leaves the end: the feed's growing does not.
  function notePlace() {
    const near = feed.scrollHeight - feed.clientHeight - feed.scrollTop < 24;
    atEnd = !child(".later") && (near || (atEnd && feed.scrollTop >= scrolled));
    scrolled = feed.scrollTop;
    if (atEnd) hide(newest);
  }

  // Safari has no scroll anchoring of its own. A small line may fold away, so it makes a poor anchor.
  function steadily(change) {
    if (!isInSight()) return change();
    notePlace();
    const inSight = atEnd ? [] : items().filter((item) => item.offsetHeight && !isAbove(item));
    const anchor = inSight.find((item) => !item.matches(".event")) ?? inSight.at(-1);
    const top = anchor && topOf(anchor);
    change();
    if (atEnd) scrollTo(feed.scrollHeight);
    else if (anchor?.isConnected) scrollTo(feed.scrollTop + topOf(anchor) - top);
  }

  function putAll(things) {
    for (const [item, how] of things) put(item, how);
    if (inserted.length) htmx.trigger(inserted.length > 1 ? feed : inserted[0], "twofold:drawn");
    inserted = [];
    hide(folder, !child(OOC));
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
    const isPast = isInSight()
      ? atEnd || feed.scrollTop > feed.scrollHeight / 2
      : atEnd && !items().slice(0, feed.children.length / 4).some(isUnread);
    const side = isPast ? "earlier" : "later";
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
    inserted.push(item);
  }

  function put(item, { amends } = {}) {
    const { seq, call, holds } = item.dataset;
    if (!holds && child(`[data-holds~="${seq}"]`)) return;
    const old = child(call ? `[data-call="${call}"]` : `[data-seq="${seq}"]`);
    if (old && !amends) return;
    // An answer to a call that has scrolled out of sight brings the call along.
    if (old && atEnd && lastOf(item) > lastOf(old) && isInSight() && isAbove(old)) {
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
      putAll([...[...fresh.children].filter((item) => item.dataset.seq).map((item) => [item]), ...arrived]);
    });
    if (hadFocus) (child(`.${side}`)?.firstElementChild ?? feed).focus({ preventScroll: true });
    trim();
    look();
  }

  function toTheEnd() {
    atMarker = linked = false;
    if (child(".later")) return load("newest");
    atEnd = hide(newest);
    scrollTo(feed.scrollHeight);
    look();
  }

  // What arrives together is laid out once. A covered feed, or a small line, lets the rest be painted first.
  twofold.addToFeed = (item, how) => {
    meanwhile?.push([item.cloneNode(true), how]);
    arrivals.push([item.cloneNode(true), how]);
    const isUrgent = document.hidden || (isInSight() && !item.matches(".event"));
    (isUrgent ? queueMicrotask : twofold.afterFrame)(takeArrivals);
  };

  function takeArrivals() {
    if (!arrivals.length) return;
    const last = Math.max(...items().map(lastOf)), arrived = arrivals.splice(0);
    const news = arrived.map(([item]) => item).filter((item) => lastOf(item) > last);
    const own = news.filter((item) => item.dataset.seat === page.seat && item.matches(".say, .card"));
    if (feed.matches(".folded") && own.some((item) => item.matches(OOC))) fold(false);
    steadily(() => putAll(arrived));
    if (isInSight()) {
      const unread = atEnd && items().find(isUnread);
      if (own.length) toTheEnd();
      else if (unread && !skipped && topOf(unread) < 0 && unread.offsetHeight) openAtUnread();
    }
    if (news.length && !atEnd) newest.hidden = false;
    trim();
    look();
  }

  document.addEventListener("twofold:entry", ({ detail }) => twofold.addToFeed(detail.entry));
  document.addEventListener("twofold:amended", ({ detail: { amended, at } }) => {
    const { seq, call = seq } = amended.dataset;
    if (at < drawnAt.get(call)) return;
    drawnAt.set(call, at);
    if (drawnAt.size > MOST_ELEMENTS) drawnAt.delete(drawnAt.keys().next().value);
    twofold.addToFeed(amended, { amends: true });
  });

  feed.addEventListener("scroll", () => {
    if (!isInSight()) return;
    const wentUp = feed.scrollTop < scrolled;
    if (feed.scrollTop !== scrolled) atMarker = linked = false;
    notePlace();
    look();
    const below = feed.scrollHeight - feed.clientHeight - feed.scrollTop;
    if (wentUp && !atEnd && feed.scrollTop < NEAR_PX && child(".earlier")) load("earlier");
    else if (below < NEAR_PX && child(".later")) load("later");
  }, { passive: true });

  feed.addEventListener("click", ({ target }) => {
    if (target.matches(".earlier > button, .later > button")) load(target.parentNode.className);
    if (target.matches(`.folded > ${OOC}`)) fold(false);
    if (!target.matches(".fold")) return;
    let line = target.parentNode;
    while (line.previousElementSibling?.matches(".event")) line = line.previousElementSibling;
    for (; line?.matches(".event"); line = line.nextElementSibling) line.classList.add("unfolded");
    target.parentNode.querySelector(".when").focus({ preventScroll: true });
    notePlace();
  });
  newest.addEventListener("click", () => (feed.focus({ preventScroll: true }), toTheEnd()));

  function fold(folded) {
    steadily(() => feed.classList.toggle("folded", folded));
    folder.textContent = `${folded ? "Show" : "Fold"} out of character`;
    kept.set("folded", folded);
  }
  folder.addEventListener("click", () => fold(!feed.matches(".folded")));

  function markUnread() {
    const unread = (!skipped || isLoaded(skipped.dataset.from)) && items().find(isUnread);
    if (!unread || unread.previousElementSibling?.matches(".since")) return unread;
    child(".since")?.remove();
    unread.insertAdjacentHTML("beforebegin", `<li class="since">New since you last looked</li>`);
    backlog = Math.max(edge("later", 0), ...items().filter(isUnread).map(lastOf));
    return unread;
  }

  // Unless its reader had scrolled to a place of their own.
  function openAtUnread() {
    if (isInSight() && atEnd) {
      atMarker = Boolean(markUnread() || linked);
      if (!atMarker) return toTheEnd();
    }
    settle();
  }

  // An item has been seen once its foot has been in sight.
  function look() {
    if (!isInSight()) return;
    if (skipped) {
      const { from } = skipped.dataset;
      if (!isLoaded(from) || topOf(itemFrom(from)) < 0) return;
      skipped = skipped.remove();
    }
    const foot = feed.getBoundingClientRect().bottom + 8;
    const below = !atEnd && items().find((item) => item.getBoundingClientRect().bottom > foot);
    const reached = below ? placeOf(below) - 1 : edge("later", Math.max(page.seq, ...items().map(lastOf)));
    if (reached <= seen) return;
    // The reader's other devices must not call them to a backlog or a post. A roll is worth no request.
    const posts = items().filter((item) => item.matches(".say") && isUnread(item));
    backlog = Math.max(backlog, ...posts.map(placeOf));
    if (reported < backlog) reporting ??= setTimeout(report, REPORT_MS);
    page.seen = sessionStorage[`seen ${page.seat}`] = seen = reached;
    htmx.trigger(document.body, "twofold:seen", { seq: seen });
  }

  function report() {
    reporting = null;
    if (seen <= reported) return;
    const sent = new URLSearchParams({ seq: reported = seen, csrfmiddlewaretoken: twofold.csrf() });
    navigator.sendBeacon(`${page.table}seen`, sent);
  }

  // The feed changes size with the keyboard, the box, the fonts and the pictures in it.
  function settle() {
    if (!isInSight()) return;
    const marker = atMarker && (linked ? itemFrom(linked) : child(".since"));
    if (marker) {
      atEnd = false;
      scrollTo(feed.scrollTop + topOf(marker) - 8);
      notePlace();
      [newest.hidden, atMarker] = [atEnd, !atEnd];
      if (atEnd) linked = false;
    } else if (atEnd) scrollTo(feed.scrollHeight);
    look();
  }

  items().forEach(seat);
  hide(folder, !child(OOC));
  if (kept.get("folded")) fold(true);
  markUnread();
  openAtUnread();

  new ResizeObserver(settle).observe(feed);
  new MutationObserver(([{ oldValue }]) => oldValue === main.dataset.pane || wide.matches || openAtUnread())
    .observe(main, { attributeFilter: ["data-pane"], attributeOldValue: true });
  feed.addEventListener("load", settle, true);
  document.fonts.addEventListener("loadingdone", settle);
  document.addEventListener("visibilitychange", () => (document.hidden ? report() : openAtUnread()));
  document.addEventListener("click", ({ target }) => target.closest("a[href]:not([data-tab])") && report());
  addEventListener("pagehide", report);
})();
