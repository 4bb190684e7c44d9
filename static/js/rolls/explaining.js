// A result's "?" fetches its explanation. The address is made here, so that no card has to carry one.
import { htmx, on, page } from "../common/dom.js";

export function startExplaining() {
  on("click", ".why", (button, event) => {
    const { seq } = button.closest("[data-seq]").dataset;
    const request = { source: button, event, target: "#picker", swap: "innerHTML" };
    // A failure is told of as any fetch's is.
    htmx.ajax("GET", `${page.table}results/${seq}/why`, request).catch(() => {});
  });
}
