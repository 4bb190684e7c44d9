// The Luck page: its choice of character, and an offer to count the rolls that were made since it was drawn.
import { byId, on } from "../common/dom.js";
import { entryHeard } from "../page/live.js";
import { entryAmended, refresh } from "../page/parts.js";

const offerRecount = (isOffered) => (byId("recount").hidden = !isOffered);

function recount() {
  offerRecount(false);
  refresh();
}

function chooseScope({ name, value }) {
  const url = new URL(location);
  if (value) url.searchParams.set(name, value);
  else url.searchParams.delete(name);
  history.replaceState(null, "", url);
  recount();
}

export function startLuck() {
  entryHeard.listen((entry) => entry.matches(".card") && offerRecount(true));
  entryAmended.listen(() => offerRecount(true));
  on("click", "#recount", recount);
  on("change", "select, input", (field) => field.form?.id === "scope" && chooseScope(field));
}
