// Tapping any element with `data-foe` opens the Aim card on that character. The server worked out all the odds.
import { all, byId, drawn, narrow, on, write } from "../common/dom.js";
import { place } from "../common/popups.js";
import { signal } from "../common/signal.js";

// Sent with the key of the chosen foe, or with "" as the card closes.
export const foeChosen = signal();

const card = byId("aim");
let foe = "";
let opener;

const keysIn = (text) => text.split(" ").filter(Boolean);
const headerOf = (key) => card.querySelector(`[data-aimed-at="${key}"]`);

// The GM's taps on it redraw only its own controls.
function sceneDifficulty() {
  const controls = document.querySelector("[data-usual*=difficulty]");
  return controls ? JSON.parse(controls.dataset.usual).difficulty : "2";
}

function markFaces() {
  for (const face of all("[data-foe]")) face.classList.toggle("chosen", face.dataset.foe === foe);
}

function showFoe() {
  const header = headerOf(foe);
  if (!header) return card.hidePopover(); // They have left the scene, or the reader's sight.
  const terms = { difficulty: header.dataset.difficulty || sceneDifficulty(), target: header.dataset.target };
  byId("aiming").elements.toward.value = foe;
  for (const each of all("[data-aimed-at]", card)) each.hidden = each !== header;
  for (const difficulty of all("small b", header)) write(difficulty, terms.difficulty);
  for (const chance of all("[data-chances]", card)) {
    const { chances, by, uselessOn = "", lacks } = chance.dataset;
    write(chance, keysIn(uselessOn).includes(foe) ? `No ${lacks}` : JSON.parse(chances)[terms[by]]);
  }
  for (const help of all(".help", card)) {
    help.hidden = !("friend" in header.dataset) || help.closest(".actor").dataset.actor === foe;
  }
  markFaces();
}

// Whoever is up comes first, and the foe last. Of several who are alike, those who are up roll.
function offerActors() {
  const up = keysIn(byId("round").dataset.up);
  const actors = all(".actor", card).map((actor) => {
    const keys = keysIn(actor.dataset.actor);
    const acting = keys.filter((key) => up.includes(key)).join(" ");
    const order = keys.includes(foe) ? 1 : acting ? -1 : 0;
    const select = actor.querySelector("select");
    if (select) {
      select.selectedIndex = Math.max(
        0,
        [...select.options].findIndex(({ value }) => value === acting),
      );
    }
    actor.style.order = order;
    actor.querySelector("details")?.removeAttribute("open");
    return { actor, order };
  });
  return actors.sort((one, other) => one.order - other.order)[0]?.actor;
}

function placeCard() {
  if (narrow.matches || !opener?.isConnected) card.style = "";
  else place(card, opener.getBoundingClientRect());
}

// Opens the card on a character of the cast. On a wide screen it stands beside `face`.
export function chooseFoe(key, face) {
  if (!headerOf(key)) return;
  card.hidePopover();
  face?.focus({ preventScroll: true }); // Safari does not, and the focus returns here when the card closes.
  foe = key;
  opener = face;
  const first = offerActors();
  card.showPopover();
  showFoe();
  placeCard();
  (first ?? card).querySelector("button").focus({ preventScroll: true });
  foeChosen.send(key);
}

export function startAiming() {
  on("click", "[data-foe]", (face) => chooseFoe(face.dataset.foe, face));
  on("toggle", "#aim details", placeCard, true);
  drawn.listen(() => card.matches(":popover-open") && showFoe());
  card.addEventListener("toggle", () => {
    if (card.matches(":popover-open")) return;
    for (const face of all("[data-foe].chosen")) face.classList.remove("chosen");
    foeChosen.send("");
  });
}
