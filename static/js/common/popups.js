// Pop-ups stand in the browser's top layer, so nothing covers them. This puts each beside what opened it.
import { all, byId, on } from "./dom.js";

const MARGIN = 8;
const GAP = 4;

// Puts an open pop-up under a box of the window, or over it if it fits better there, and always in sight.
// It stops short of `clearOf`, a control further down that must stay in reach.
export function place(popup, box, { alignRight = false, clearOf } = {}) {
  const { style } = popup;
  const floor = visualViewport.offsetTop + visualViewport.height;
  const control = clearOf?.getBoundingClientRect();
  const limit = control?.bottom > box.top ? Math.min(floor, control.top) : floor;
  const roomBelow = limit - box.bottom - GAP - MARGIN;
  const roomAbove = box.top - visualViewport.offsetTop - GAP - MARGIN;
  const isAbove = roomBelow < Math.min(popup.scrollHeight, roomAbove);
  Object.assign(style, { position: "fixed", inset: "auto", margin: 0 });
  style.maxHeight = `${Math.min(floor - 2 * MARGIN, isAbove ? roomAbove : roomBelow)}px`;
  const { offsetWidth, offsetHeight } = popup;
  const left = alignRight ? box.right - offsetWidth : box.left;
  const top = isAbove ? box.top - GAP - offsetHeight : box.bottom + GAP;
  style.left = `${Math.max(MARGIN, Math.min(left, document.body.clientWidth - offsetWidth - MARGIN))}px`;
  style.top = `${Math.max(MARGIN, Math.min(top, floor - offsetHeight - MARGIN))}px`;
}

function placeMenus() {
  for (const menu of all(".menu > :popover-open")) {
    place(menu, menu.previousElementSibling.getBoundingClientRect(), { alignRight: true });
  }
}

// Closes the pop-up that a control stands in.
export function closePopupOf(control) {
  control.closest(":popover-open")?.hidePopover();
  control.closest("dialog")?.close();
}

// Picks the tab under which a phone shows an element.
export function showPart(element) {
  const tab = byId(element.closest("[data-part]")?.dataset.part);
  if (tab) tab.checked = true;
}

// Opens whatever hides an element: folded details, a pop-up, or a pane that is closed or behind another.
export function uncover(element) {
  const pane = element.closest(".pane");
  if (pane && getComputedStyle(pane).visibility === "hidden") {
    document.querySelector(`[data-tab][href="#${pane.id}"]`).click();
  }
  showPart(element);
  if (pane && !pane.offsetWidth) document.querySelector(`[data-open="${pane.id}"]`)?.click();
  element.closest("details")?.setAttribute("open", "");
  element.closest("[popover]")?.showPopover();
  if (element.closest("dialog:not([open])")) element.closest("dialog").showModal();
}

export function startPopups() {
  // A menu's size changes with an error in it, and its button's place with any scrolling.
  const resizes = new ResizeObserver(() => requestAnimationFrame(placeMenus));
  on("beforetoggle", ".menu > [popover]", (menu, { newState }) => {
    if (newState !== "open") return resizes.unobserve(menu);
    requestAnimationFrame(placeMenus);
    resizes.observe(menu);
  }, true);
  document.addEventListener("scroll", placeMenus, { capture: true, passive: true });
  visualViewport.addEventListener("resize", placeMenus);
  placeMenus(); // One may have been opened before the script came.

  on("click", ".menu > [popover] > :is(a, button), [data-closes]", closePopupOf);
}
