// Under a GM's editor, says why a line that is nearly prep will stay as text.
import { byId, drawn, narrow, on, page } from "../../common/dom.js";
import { post, textOf } from "../../common/requests.js";

const PAUSE_MS = 700;
const MOST_SENT = 60000;
const asked = new WeakMap(); // For each list of hints, the text that it was last asked about.
let timer;

async function showHints() {
  const list = byId("near-misses");
  const text = list?.closest("form").elements.text.value.slice(0, MOST_SENT);
  if (!list || text === (asked.get(list) ?? "")) return;
  asked.set(list, text);
  const markup = await textOf(post(`${page.table}prep/hints`, new URLSearchParams({ text })));
  if (markup === null || asked.get(list) !== text) return;
  const hadNone = !list.hasChildNodes();
  list.innerHTML = markup.trim();
  // In the pane they begin behind Save. A phone has room only for what is being typed.
  if (hadNone && !narrow.matches && list.closest("#prep")) {
    list.firstChild?.scrollIntoView({ block: "nearest" });
  }
}

function showSoon() {
  clearTimeout(timer);
  timer = setTimeout(showHints, PAUSE_MS);
}

export function startHints() {
  on("input", "#note-editor [name=text]", showSoon);
  drawn.listen((root) => root.contains(byId("near-misses")) && showSoon());
  showSoon();
}
