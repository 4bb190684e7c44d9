// Highlights the line that a table's roll landed on.
import { all } from "../common/dom.js";
import { told } from "../page/replies.js";

export function startTables() {
  told.listen(({ "twofold:landed": landed }, control) => {
    const table = landed && (control?.closest(".table-fold") ?? control)?.nextElementSibling;
    if (!table) return;
    for (const last of all(".landed", table)) last.classList.remove("landed");
    // A line that has only part of a row names its cells too.
    const [place, ...cells] = landed.line.split(" ");
    const row = all(":scope > li, :scope > tbody > tr", table)[place];
    const line = row && (cells.length ? [...row.cells].slice(...cells) : [row]);
    line?.forEach((part) => part.classList.add("landed"));
  });
}
