// The tab's title: what waits for the reader, and how much of the story they have not read.
(() => {
  const MOST_COUNTED = 99, SOON_MS = 2000, HIDDEN_MS = 60000;
  const SAID = { call: "Your roll", turn: "You’re up", whisper: "Whisper", mention: "Mention" };
  const page = document.body.dataset, title = document.title;
  if (!page.table) return;
  const atTable = document.getElementById("feed");
  // What the server last said, and the story that the stream has brought since.
  let told = { seen: 0, unread: [], waiting: {} },
    heard = [],
    lastPostsRolls = [],
    timer,
    askedWhileHidden = false;

  const isUnread = (seq) => seq > Math.max(page.seen, told.seen); // It may have been read on another device.

  function show() {
    const { call, turn, whisper, mention } = told.waiting;
    const fromPage = atTable && !askedWhileHidden;
    const waits = {
      call: fromPage ? document.getElementById("calls").querySelector(".own") : call,
      turn: fromPage ? document.getElementById("up")?.hasAttribute("data-up") : turn,
      whisper: isUnread(whisper),
      mention: isUnread(mention),
    };
    const { size } = new Set([...told.unread, ...heard].filter(isUnread));
    const count = size > MOST_COUNTED ? `${MOST_COUNTED}+` : size;
    const news = [SAID[Object.keys(SAID).find((kind) => waits[kind])], count].filter(Boolean).join(" · ");
    const text = news ? `(${news}) ${title}` : title;
    if (document.title !== text) document.title = text;
  }

  function askIn(ms) {
    clearTimeout(timer);
    timer = setTimeout(ask, ms);
  }

  async function ask() {
    if (document.hidden) askIn(HIDDEN_MS); // A hidden tab has no stream.
    const known = heard;
    const answer = await twofold.get(`${page.table}waiting?seen=${page.seen}`)
      .then((reply) => reply.ok && reply.json()).catch(() => null);
    if (!answer) return;
    told = answer;
    heard = heard.filter((seq) => !known.includes(seq));
    askedWhileHidden = document.hidden;
    show();
  }

  document.addEventListener("twofold:entry", ({ detail: { entry } }) => {
    const seq = Number(entry.dataset.seq), { target, seat, holds } = entry.dataset;
    if (entry.matches(".say")) lastPostsRolls = holds?.split(" ").map(Number) ?? [];
    if (seat !== page.seat && !entry.matches(".event") && !lastPostsRolls.includes(seq)) {
      heard = [...heard.slice(-MOST_COUNTED), seq];
    }
    // Only the server knows whom a post is for, and what an amendment has taken away.
    const mayChange = target ? isUnread(Number(target)) : entry.matches(".say") && seat !== page.seat;
    if (atTable && mayChange) setTimeout(() => isUnread(seq) && askIn(0), SOON_MS);
    show();
  });

  document.addEventListener("twofold:drawn", ({ target }) => {
    if (target.id === "waits" && target.value) [told, heard] = [JSON.parse(target.value), []];
    show();
  });

  document.addEventListener("twofold:seen", () => {
    if (told.unread.length > MOST_COUNTED) askIn(SOON_MS);
    show();
  });

  document.addEventListener("visibilitychange", () => {
    if (document.hidden) return askIn(HIDDEN_MS);
    askIn(0);
    askedWhileHidden = false;
    show();
  });

  document.addEventListener("DOMContentLoaded", () => {
    show();
    if (!atTable || document.hidden || atTable.querySelector(".since")) ask();
  });
})();
