// Shows times in the reader's own zone and language.
import { afterFrame, all, drawn, narrow, write } from "./dom.js";

const CLOCK = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
const STYLES = {
  clock: CLOCK,
  day: { day: "numeric", month: "short", ...CLOCK },
  year: { dateStyle: "medium" },
  full: { dateStyle: "full", timeStyle: "medium", hourCycle: "h23" },
};
const formats = {};

function styleFor(date, now) {
  if (date.toDateString() === now.toDateString()) return "clock";
  return date.getFullYear() === now.getFullYear() ? "day" : "year";
}

function localise(root) {
  const now = new Date();
  for (const time of all("time[datetime]", root)) {
    const date = new Date(time.dateTime);
    const style = time.dataset.format ?? styleFor(date, now);
    formats[style] ??= new Intl.DateTimeFormat([], STYLES[style]);
    write(time, formats[style].format(date));
  }
  document.documentElement.classList.add("local");
}

export function startTimes() {
  drawn.listen((root) => {
    // The first format is slow to make, and a phone should not wait for it to see its sheet.
    if (root === document.body && narrow.matches) afterFrame(() => localise(root));
    else localise(root);
  });
}

// Chooses the reader's own zone in a list that has only its default.
export function chooseOwnZone(select) {
  const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (select.value === "UTC" && [...select.options].some(({ value }) => value === own)) select.value = own;
  for (const hidden of document.querySelectorAll("[type=hidden][name=time_zone]")) hidden.value = own;
}
