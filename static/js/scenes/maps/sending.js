// Puts in the outbox a change that a gesture made, and so has no control of its own.
import { page } from "../../common/dom.js";
import { thisTab } from "../../common/tabs.js";
import { outbox } from "../../page/queue.js";

// `more` is kept with the change, also across a reload.
export function send(url, values, label, more) {
  const fields = Object.entries(values).map(([name, value]) => [name, String(value)]);
  const here = { table: page.table, page: location.pathname + location.search + location.hash, tab: thisTab };
  outbox.add({ url, fields, label, durable: true, ...here, ...more });
}
