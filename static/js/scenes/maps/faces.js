// Lays the faces out: where the server says, under the moves that wait in the outbox and the one in hand.
import { all, byId } from "../../common/dom.js";
import { outbox, queueChanged } from "../../page/queue.js";
import { send } from "./sending.js";
import { mapDrawn, onMap, put } from "./view.js";

// The face that a finger or a key is moving: { key, place }.
let held = null;

export const pieceOf = (key) => byId(`piece-${key}`);

export const canMove = (key) => Boolean(pieceOf(key)?.dataset.postsTo);

function settledPlaces() {
  const at = Object.entries(JSON.parse(byId("places")?.dataset.at ?? "{}"));
  const places = new Map(at.map(([key, [x, y]]) => [key, { x, y }]));
  for (const { url, move } of outbox.waiting) {
    if (move && pieceOf(move.key)?.dataset.postsTo === url) places.set(move.key, move.place);
  }
  return places;
}

export const placeOf = (key) => (held && held.key === key ? held.place : settledPlaces().get(key));

// By `style`, which a redraw leaves alone.
function layOut() {
  const places = settledPlaces();
  const up = byId("places")?.dataset.up?.split(" ") ?? [];
  for (const piece of all("#ground .piece")) {
    const { key } = piece.dataset;
    const place = held?.key === key ? held.place : places.get(key);
    put(piece, place ?? {});
    piece.style.display = place ? "grid" : "";
    piece.ariaCurrent = up.includes(key) ? "step" : null;
    piece.classList.toggle("held", held?.key === key);
  }
  const waiting = all(".to-place").filter(({ dataset }) => !places.get(dataset.key));
  for (const face of all(".to-place")) face.style.display = waiting.includes(face) ? "grid" : "";
  byId("map-tray")?.style.setProperty("display", waiting.length ? "flex" : "");
}

// Moves a face on this page alone, until it is dropped.
export function hold(key, place) {
  const isNew = held?.key !== key;
  held = { key, place: onMap(place) };
  if (isNew) layOut();
  else if (pieceOf(key)) put(pieceOf(key), held.place);
}

// With no place, they come off the map.
export function move(key, place) {
  if (!canMove(key)) return;
  const { postsTo, name } = pieceOf(key).dataset;
  send(postsTo, place ?? {}, `Move ${name}`, { move: { key, place } });
}

export function letGo() {
  held = null;
  layOut();
}

export function drop() {
  if (!held) return;
  move(held.key, held.place);
  letGo();
}

export function startFaces() {
  mapDrawn.listen(layOut);
  queueChanged.listen(layOut);
}
