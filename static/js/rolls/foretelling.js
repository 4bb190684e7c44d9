// A GM's Apply says what it will do. It reads the foe's tracker in the cast, so it follows every other change.
import { all, drawn, write } from "../common/dom.js";

function trackerFor({ of, tracker }) {
  return all(`.tracker[id^="g${of}"]`).find((each) => each.querySelector("label")?.title === tracker);
}

function labelOf({ dataset }) {
  const tracker = trackerFor(dataset);
  if (!tracker) return "Apply";
  const before = Number(tracker.querySelector("input").defaultValue);
  const floored = Math.max(before + Number(dataset.change), Math.min(before, 0));
  const after = Math.min(floored, Number(tracker.dataset.maximum || Infinity));
  return `Apply: ${dataset.tracker} ${before} → ${after}`;
}

export function startForetelling() {
  drawn.listen(() => all(".applying [data-change]").forEach((button) => write(button, labelOf(button))));
}
