// Runs the scripts that come with a live part, which a browser does not, and tells of any that fails to load.
import { drawn } from "../common/dom.js";
import { warn } from "../common/notices.js";

const known = new Set();

// A browser may never ask again for a module that has failed, so only a reload mends it.
const tellOfFailure = () => warn({ detail: "Part of this page did not load." }, () => location.reload());

function takeNewScripts() {
  const scripts = [...document.scripts].filter(({ type, src }) => type === "module" && !known.has(src));
  for (const { src } of scripts) known.add(src);
  return scripts;
}

// What the script stands in takes no tap until it has run.
async function runLate({ src, parentElement: place }) {
  place.inert = true;
  await import(src);
  place.inert = false;
  drawn.send(place);
}

export function startExtras() {
  // The browser runs these itself.
  for (const { src } of takeNewScripts()) import(src).catch(tellOfFailure);
  drawn.listen(() => takeNewScripts().forEach((script) => runLate(script).catch(tellOfFailure)));
}
