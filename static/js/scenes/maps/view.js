// Which part of the map is in sight. A place on the map is { x, y }, as fractions of it from its top left.
import { all, byId, drawn, on, page } from "../../common/dom.js";
import { signal } from "../../common/signal.js";
import { cameOnline } from "../../page/live.js";

const MOST_ZOOM = 8;
const NEAR = 2.5;
// Past this many pixels for each of the small picture's, the large one is fetched.
const BLURRED = 1.3;
const LIST_KEY = `${page.table}cast-as`;

// The ground's box within the view, in pixels.
const box = { left: 0, top: 0, width: 0, height: 0 };
let whole = { width: 0, height: 0 };
let fittedTo = "";

// Sent when there is a map to lay things out on, and after each redraw that may have touched it.
export const mapDrawn = signal();

export const clamp = (value, low = 0, high = 1) => Math.min(Math.max(value, low), high);

const viewSize = () => ({ width: byId("map-view").clientWidth, height: byId("map-view").clientHeight });

export function put(element, { x, y, width, height }) {
  const percent = (share) => (share === undefined ? "" : `${100 * share}%`);
  const style = { left: percent(x), top: percent(y), width: percent(width), height: percent(height) };
  Object.assign(element.style, style);
}

// The place on the map that is under a point of the window. It may be off the map's edge.
export function placeAt({ clientX, clientY }) {
  const { left, top, width, height } = byId("ground").getBoundingClientRect();
  return { x: (clientX - left) / width, y: (clientY - top) / height };
}

export const onMap = ({ x, y }) => ({ x: Number(clamp(x).toFixed(4)), y: Number(clamp(y).toFixed(4)) });

// The small picture comes first, so that an uncovered room shows at once. The large one is laid over it.
function sharpen() {
  const [picture, sharp] = [byId("map-picture"), byId("map-sharp")];
  const wanted = picture && `${picture.src}&full`;
  if (!picture?.complete || sharp.src === wanted) return;
  sharp.style.opacity = 0;
  if (picture.naturalWidth && box.width * devicePixelRatio > BLURRED * picture.naturalWidth) {
    sharp.src = wanted;
  } else sharp.removeAttribute("src");
}

function showBox() {
  const { left, top, width, height } = box;
  const { style } = byId("ground");
  Object.assign(style, { translate: `${left}px ${top}px`, width: `${width}px`, height: `${height}px` });
  style.visibility = "inherit";
  sharpen();
}

// A side that fits is centred, and one that does not leaves no gap.
function keepInView() {
  const view = viewSize();
  const within = (start, side, room) => (side <= room ? (room - side) / 2 : clamp(start, room - side, 0));
  box.left = within(box.left, box.width, view.width);
  box.top = within(box.top, box.height, view.height);
  showBox();
}

// Shows the whole map when it is new or the view's width has changed. A bar that comes or goes moves nothing.
function fit() {
  const picture = byId("map-picture");
  const view = byId("map-view") && viewSize();
  if (!view?.width || !view.height || (picture && !picture.complete)) return;
  const shape = picture?.naturalWidth
    ? picture.naturalWidth / picture.naturalHeight
    : view.width / view.height;
  const width = Math.min(view.width, view.height * shape);
  const isNew = !byId("ground").style.width;
  const now = [picture?.src.split("?")[0], picture?.naturalWidth, view.width, innerHeight].join();
  const isWhole = box.width === whole.width;
  const isCrowded = isWhole && box.top + box.height > view.height + 1 && !byId("map").dataset.doing;
  if (!isNew && now === fittedTo && !isCrowded) return sharpen();
  fittedTo = now;
  whole = { width, height: width / shape };
  Object.assign(box, whole);
  keepInView();
}

export function panBy(across, down) {
  box.left += across;
  box.top += down;
  keepInView();
}

// The place that is given stays where it is.
export function zoomBy(factor, { x, y }) {
  const zoom = clamp(factor * box.width / whole.width, 1, MOST_ZOOM);
  const [width, height] = [zoom * whole.width, zoom * whole.height];
  const [across, down] = [x * (box.width - width), y * (box.height - height)];
  Object.assign(box, { width, height });
  panBy(across, down);
}

export function bringIntoView({ x, y }) {
  const view = viewSize();
  const by = (at, room) => clamp(at, room * 0.1, room * 0.9) - at;
  if (box.width > whole.width) {
    panBy(by(box.left + x * box.width, view.width), by(box.top + y * box.height, view.height));
  }
}

// How far one press of an arrow key goes: the same on the screen in either direction, at any zoom.
export const stride = () => ({ x: whole.width / box.width / 40, y: whole.width / box.height / 40 });

// It goes in on whoever is up, or on the middle, and out again.
function toggleZoom() {
  const { left = "50%", top = "50%" } = document.querySelector(".piece[aria-current][style*=left]")?.style ??
    {};
  const place = { x: parseFloat(left) / 100, y: parseFloat(top) / 100 };
  zoomBy(box.width > whole.width ? 0 : NEAR, place);
  const view = viewSize();
  panBy(view.width / 2 - box.left - place.x * box.width, view.height / 2 - box.top - place.y * box.height);
}

const mapName = () => byId("map-picture")?.src.split("?")[0] ?? byId("zones")?.textContent ?? "none";

// List is chosen in place of one map, so that nobody misses the next.
function showSwitches() {
  const shown = sessionStorage[LIST_KEY] === mapName() ? "list" : "map";
  for (const radio of all(`.cast-as [value=${shown}]`)) radio.checked = true;
}

export function startView() {
  const resizes = new ResizeObserver(fit);
  let watched;
  drawn.listen((root) => {
    const view = byId("map-view");
    showSwitches();
    if (!view || !(root.contains(view) || root.matches("#places, #cast, .member"))) return;
    if (view !== watched) {
      resizes.disconnect();
      resizes.observe(watched = view);
    }
    for (const each of all("#ground [data-x]")) put(each, each.dataset);
    if (root.contains(view)) fit();
    mapDrawn.send();
  });
  on("load", "#map-picture", fit, true);
  on("error", "#map-picture", fit, true);
  on("load", "#map-sharp", (sharp) => (sharp.style.opacity = 1), true);
  on("error", "#map-sharp", (sharp) => sharp.removeAttribute("src"), true);
  on("click", "#map-zoom", toggleZoom);
  on("change", ".cast-as input", ({ value }) => {
    sessionStorage[LIST_KEY] = value === "list" ? mapName() : "";
    showSwitches();
  });
  cameOnline.listen(() => {
    const picture = byId("map-picture");
    if (picture && !picture.naturalWidth) picture.setAttribute("src", picture.getAttribute("src"));
  });
}
