// Check 1: compares the live page with a fresh load of its address. The fresh page is parsed, and not run.
(() => {
  // What belongs to this one page: refusals, what the box makes of its text, what is fetched on opening,
  // which way round a row shows its two dice, the picture that a form has yet to send, and what the builder,
  // Apply and the Ask and Aim cards work out.
  const PERSONAL =
    "field-error, [data-keep], [role=listbox], #pad, .pick.die, [data-start] small, template, script, " +
    "#ask-card :is(input, #ask-versus, #ask-against-label, summary, .chance, .send), #reveal-speaker, " +
    "#aim :is([name=toward], .chance, small b), .applying [data-change], [data-key][name] + img";
  const { tidy } = wanderer;
  const SAVING = ":is(input, select, textarea)[hx-post]";
  const agreed = new WeakMap(); // For a live element, the markup of both pages when they last said the same.
  let kept = {};

  const isChosen = (field) => field.type !== "radio" || field.checked;
  const difficulties = (page) =>
    [...page.querySelectorAll("[name=difficulty]:checked")].map((radio) => radio.value).join();

  // The server works out the odds for the reader's own choices, which a page sends in its address.
  function address() {
    const url = new URL(location);
    for (const field of [...document.querySelectorAll("[data-odds]")].filter(isChosen)) {
      url.searchParams.set(field.name, field.value);
    }
    url.hash = "";
    return url.href;
  }

  async function fetchPage(url) {
    const reply = await wanderer.fetch(url, { cache: "no-store" });
    return { page: new DOMParser().parseFromString(await reply.text(), "text/html"), status: reply.status };
  }

  // Choices that the server cannot read have no odds, but the rest of the page must still be right.
  async function load(version) {
    const url = address();
    if (kept.url === url && kept.version === version) return kept;
    const chosen = await fetchPage(url), hasOdds = chosen.status !== 422;
    return kept = { url, version, hasOdds, ...(hasOdds ? chosen : await fetchPage(location.href)) };
  }

  // A field that saves itself shows the server's value only once it has been left and accepted.
  const holdsTyping = (field) => field === document.activeElement || field.ariaInvalid === "true";

  function valueOf(field) {
    if (field.matches("[type=checkbox], [type=radio]")) return field.checked;
    return tidy(field.value);
  }

  // A page adds to a picture's address to fetch it again once its covers have changed.
  function pictureOf(image) {
    const url = new URL(image.getAttribute("src") ?? "", location);
    url.searchParams.delete("covers");
    return url.href;
  }

  function factsOf(element) {
    if (element.matches("[data-rating]")) return [element.dataset.rating];
    if (element.matches("#places")) return [element.dataset.at, element.dataset.up];
    if (element.matches("img")) return [pictureOf(element)];
    if (element.matches("time")) return [element.dateTime];
    if (element.matches("progress")) return [element.value, element.max];
    if (element.matches("[type=hidden]")) {
      return /^(nonce|csrfmiddlewaretoken|was.*)$/.test(element.name) ? [] : [element.name, element.value];
    }
    if (!element.matches(wanderer.CONTROLS)) return [];
    const action = wanderer.actionOf(element);
    return [
      element.localName,
      element.ariaLabel,
      ...["href", "form", "hx-get", "data-menu", "popovertarget"].map((name) => element.getAttribute(name)),
      action && `posts ${action.url} ${JSON.stringify(action.values)}`,
      element.disabled && "disabled",
    ].filter(Boolean);
  }

  // A line for each piece of text and each control, in order.
  function linesOf(root, unread) {
    const lines = [];
    function read(element) {
      if (element.matches(unread) || (element !== root && element.matches("[data-region]"))) return;
      const facts = factsOf(element), place = element.className?.split?.(" ")[0] || element.localName;
      if (facts.length) lines.push({ place, says: `<${facts.join(" ")}>` });
      // A time is written in the reader's zone, and a list keeps a choice that has gone.
      if (
        element.matches("time, textarea") ||
        element.text === element.parentNode?.dataset?.gone && element.text
      ) return;
      const texts = [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE);
      const says = tidy(texts.map((node) => node.data).join(""));
      if (says) lines.push({ place, says });
      for (const child of element.children) read(child);
    }
    read(root);
    return lines;
  }

  function textDifference(live, fresh, unread) {
    const markup = [unread, live.outerHTML, fresh.outerHTML].join();
    if (agreed.get(live) === markup) return null;
    const [ours, theirs] = [live, fresh].map((root) => linesOf(root, unread));
    const first = [...ours, {}].findIndex(({ says }, n) => says !== theirs[n]?.says);
    if (first < 0) return void agreed.set(live, markup);
    const from = (lines) => lines.slice(first, first + 4).map(({ says }) => says).join(" | ");
    return [(theirs[first] ?? ours[first]).place, from(ours), from(theirs)];
  }

  function valueDifference(live, fresh) {
    const [ours, theirs] = [live, fresh].map((root) => [...root.querySelectorAll(SAVING)]);
    const first = ours.findIndex((field, n) =>
      theirs[n] && !holdsTyping(field) && valueOf(field) !== valueOf(theirs[n])
    );
    if (first < 0) return null;
    const field = ours[first];
    return [`the field ${field.dataset.field ?? field.name}`, valueOf(field), valueOf(theirs[first])];
  }

  function presenceDifference(live, fresh) {
    const [here, there] = [live, fresh].map((each) => each ? each.hidden ? "hidden" : "shown" : "missing");
    return here === there ? null : ["the whole", here, `${there}: ${tidy((fresh ?? live).textContent)}`];
  }

  function difference(where, live, fresh, unread) {
    const found = presenceDifference(live, fresh) ?? textDifference(live, fresh, unread) ??
      valueDifference(live, fresh);
    if (!found) return [];
    const [place, here, there] = found.map((part) => String(part).slice(0, 400));
    return [{
      kind: `${where} differs from a fresh load, at ${place}`,
      detail: `live:  ${here}\nfresh: ${there}`,
    }];
  }

  function regionDifferences(fresh, unread) {
    const ids = [document, fresh].flatMap((page) => [...page.querySelectorAll("[data-region][id]")])
      .map((region) => region.id);
    return [...new Set(ids)].flatMap((id) =>
      difference(`#${id}`, document.getElementById(id), fresh.getElementById(id), unread)
    );
  }

  // Each feed is a window on the log, so they are compared where both reach.
  function feedDifferences(fresh, unread) {
    const feeds = [document, fresh].map((page) => page.getElementById("feed"));
    if (feeds.includes(null)) return [];
    const edges = (side) =>
      feeds.flatMap((feed) => [...feed.querySelectorAll(`:scope > .${side}`)]).map(({ dataset }) =>
        dataset.from
      );
    const from = Math.max(0, ...edges("earlier")), to = Math.min(Infinity, ...edges("later"));
    const [ours, theirs] = feeds.map((feed) =>
      new Map(
        [...feed.querySelectorAll(":scope > [data-seq]")].map((item) => [Number(item.dataset.seq), item]),
      )
    );
    const isShared = (seq) =>
      from < seq && Number((ours.get(seq) ?? theirs.get(seq)).dataset.last ?? seq) < to;
    return [...new Set([...ours.keys(), ...theirs.keys()])].filter(isShared)
      .flatMap((seq) => difference("the feed", ours.get(seq), theirs.get(seq), unread)).slice(0, 1);
  }

  // `version` changes whenever the server's answer may have, so that a step that sent nothing costs no request.
  wanderer.stale = async (version) => {
    // A page that does not follow the log by itself says so, with an offer to count again.
    if (!document.getElementById("link") || document.querySelector("#recount:not([hidden])")) return [];
    const { page, status, hasOdds } = await load(version);
    // A page may itself be a refusal, such as a form that shows what is wrong with its query.
    const [{ responseStatus }] = performance.getEntriesByType("navigation");
    if (![200, responseStatus].includes(status)) {
      return [{ kind: `the page stays, though a fresh load gets ${status}`, detail: "" }];
    }
    // Odds follow the difficulty, which is the reader's to choose.
    const isSameDifficulty = difficulties(document) === difficulties(page);
    const unread = [PERSONAL, isSameDifficulty ? [] : ".chance", hasOdds ? [] : ".cell, .error"].flat()
      .join();
    return [...regionDifferences(page, unread), ...feedDifferences(page, unread)];
  };
})();
