// Makes stars, and a GM's Apply and Change, work on cards that arrive after the page has opened.
import { all, drawn, htmx } from "../common/dom.js";

export function startApplying() {
  drawn.listen((root) => all(".applying, .star", root).forEach((buttons) => htmx.process(buttons)));
}
