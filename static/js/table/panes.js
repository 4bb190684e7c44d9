// The table's panes. A wide window can close any of them. A phone shows one at a time, and comes back to the
// character that was in play.
import { all, byId, narrow, on, page } from "../common/dom.js";
import { signal } from "../common/signal.js";

const main = byId("main");
let paneBefore = "story";

export const paneShown = signal();

// Sent with the name of a pane that its reader has asked for.
export const paneOpened = signal();

const closed = () => main.dataset.closed.split(" ").filter(Boolean);

export const showsPane = (pane) => (narrow.matches ? main.dataset.pane === pane : !closed().includes(pane));

// The server reads the cookie, so that the next page is laid out right from its first paint.
function setClosed(panes) {
  main.dataset.closed = [...new Set(panes)].join(" ");
  document.cookie = `twofold_closed=${
    closed().join(".")
  }; path=${page.table}; max-age=31536000; samesite=lax`;
  paneShown.send();
}

export function openPane(pane) {
  if (narrow.matches) return byId(`to-${pane}`).click();
  // Prep stands in the sheet's place, and on a tablet in the scene's too.
  const isBehindPrep = pane === "sheet" || (pane === "scene" && innerWidth < 1200);
  setClosed([...closed(), ...isBehindPrep ? ["prep"] : []].filter((each) => each !== pane));
  paneOpened.send(pane);
}

export function closePane(pane) {
  if (!narrow.matches) return setClosed([...closed(), pane]);
  byId(`to-${paneBefore}`).click();
}

function leaveStoryAlone() {
  setClosed([...closed(), "prep"]);
  const others = { sheet: byId("sheet"), scene: byId("scene") };
  setClosed([...closed(), ...Object.keys(others).filter((pane) => others[pane].offsetWidth)]);
}

function showPane(hash = location.hash) {
  const tabs = all("[data-tab]");
  const watched = byId("banner").hidden && !main.matches(".runs") ? "#story" : "#scene";
  const usual = byId("sheet").matches(".vacant") ? watched : "#sheet";
  const [named, fallback] = [hash.replace("#rolls", "#story"), usual].map((each) =>
    tabs.find((tab) => tab.hash === each)
  );
  // A player's note is not kept through a reload.
  const isEmpty = hash === "#prep" && !main.matches(".runs") && !byId("prep-text");
  const chosen = narrow.matches ? (!isEmpty && named) || fallback : null;
  const pane = chosen?.hash.slice(1) ?? "";
  if (pane === main.dataset.pane) return;
  for (const tab of tabs) tab.ariaCurrent = tab === chosen ? "page" : null;
  if (pane && pane !== "prep") paneBefore = pane;
  main.dataset.pane = pane;
  paneShown.send();
  paneOpened.send(pane);
}

export function startPanes() {
  addEventListener("hashchange", () => showPane());
  narrow.addEventListener("change", () => showPane());
  // The address changes a frame later.
  on("click", "[data-tab]", (tab) => showPane(tab.hash));
  on("click", "[data-open]", ({ dataset }) => openPane(dataset.open));
  on("click", "[data-close]", ({ dataset }) => closePane(dataset.close));
  on("click", "[data-alone]", leaveStoryAlone);
  showPane();
}

export function startTableLinks() {
  const key = `${page.table}sheet`;
  if (page.character) sessionStorage.setItem(key, location.pathname);
  for (const link of all(".tabs a.phone:not([data-tab])")) {
    if (link.pathname === page.table) link.pathname = sessionStorage.getItem(key) ?? page.table;
  }
}
