// The odds beside the Ask card's faces. The page holds the usual ones, and the server is asked for any others.
import { all, byId, write } from "../common/dom.js";
import { get, jsonOf } from "../common/requests.js";

const PAUSE_MS = 120;
const PLAIN_TARGET = /^\s*(\d*)\s*b?\s*$/i;
let timer;
let asked = 0;

// What a face would roll. Anyone can roll an ability, but not an attribute.
export function ratingOf(face, { kind, name }) {
  const values = JSON.parse(face.dataset.values);
  return values[`${kind}:${name.toLowerCase()}`] ?? values[`${kind}:`];
}

// Returns a function from a rating to its odds, which gives nothing if the page does not hold them.
function lookUp({ small, large, pips, on, versus, against, difficulty }, kind) {
  if (kind === "ability") {
    const byDice = JSON.parse(byId("roller").dataset.oddsByDice);
    return (dice) => small === "0" && large === "0" && byDice[dice][difficulty - 1][0];
  }
  const byScore = JSON.parse(byId("ask-fields").dataset.oddsByScore);
  const target = pips === "0" && !on && versus === "target" && against.match(PLAIN_TARGET);
  return (score) => {
    if (!target || !byScore[score]) return;
    const { range, least, chances } = byScore[score];
    return target[1] ? chances[Math.max(0, Math.min(target[1] - least, chances.length - 1))] : range;
  };
}

async function askServer(card, query, chances) {
  const turn = asked;
  const odds = await jsonOf(get(`${card.dataset.oddsFrom}?${query}`));
  if (turn !== asked) return;
  for (const [key, chance] of chances) write(chance, odds?.[key] ?? "?");
}

export function showOdds(card, rating) {
  const { character: _, task: __, ...terms } = Object.fromEntries(new FormData(card));
  const oddsOf = lookUp(terms, rating.kind);
  const unknown = new Map();
  clearTimeout(timer);
  asked++;
  for (const face of all(".face", card)) {
    const chance = face.querySelector(".chance");
    const odds = face.control.disabled ? "–" : oddsOf(ratingOf(face, rating));
    write(chance, odds || "…");
    if (!odds) unknown.set(face.control.value, chance);
  }
  if (!unknown.size) return;
  const query = new URLSearchParams({ ...terms, kind: rating.kind, sheet: card.dataset.sheet });
  timer = setTimeout(askServer, PAUSE_MS, card, query, unknown);
}
