// Which lines of a text are in a secret quote, as in common/secret_spellings.py. Only the server's reading counts.
const MARKER = /^([\s>*+\-\d.)]*>)\s*\[!\s*(?:secret|spoiler|[gd]m(?:notes?|only)?(?![a-z]))[^\]]*\]/i;
const HEADING = /^#{1,6}[ \t]/;
const ITEM = /^([*+-]|\d+[.)])[ \t]/;

const depthOf = (quotes) => quotes.split(">").length - 1;

function endsAt(prefix, line) {
  const [quotes] = line.match(/^[ \t>]*/);
  const rest = line.slice(quotes.length);
  if (depthOf(quotes) >= depthOf(prefix)) return false;
  return !rest || HEADING.test(rest) || (ITEM.test(rest) && quotes.length < prefix.length - 2);
}

// For each line, what its secret's first line starts with, or "" if it is open.
function prefixesOf(lines) {
  let prefix = "";
  return lines.map((line) => {
    if (!prefix || endsAt(prefix, line)) prefix = line.match(MARKER)?.[1] ?? "";
    return prefix;
  });
}

// The text as runs of lines that are all secret or all open.
export function stretchesOf(text) {
  const lines = text.split("\n");
  const stretches = [];
  prefixesOf(lines).forEach((prefix, place) => {
    const isSecret = Boolean(prefix);
    if (stretches.at(-1)?.isSecret === isSecret) stretches.at(-1).lines.push(lines[place]);
    else stretches.push({ isSecret, lines: [lines[place]] });
  });
  return stretches;
}

// What to insert after `before`, so that a paste that starts in a secret is all in it.
export function keptSecret(before, pasted) {
  const prefix = prefixesOf(`${before}x`.split("\n")).at(-1);
  if (!prefix) return pasted;
  const quote = `${prefix.replace(/[^\s>]/g, " ")} `;
  return (before.endsWith("\n") ? quote : "") + pasted.replaceAll("\n", `\n${quote}`);
}
