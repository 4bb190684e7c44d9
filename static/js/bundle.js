// Bundles the scripts into static/built/, or with --check says whether that is up to date. Deno runs it.
const HERE = import.meta.dirname;
const BUILT = `${HERE}/../built`;
const CORE = "twofold.js";

const namesIn = (folder) => [...Deno.readDirSync(folder)].map(({ name }) => name).sort();
const extras = namesIn(`${HERE}/extras`);

function fail(reason) {
  console.error(reason);
  Deno.exit(1);
}

// Code goes in one file for each set of extras that share it. All of them import main.js, so it stays whole.
async function bundle() {
  const entrypoints = extras.map((name) => `${HERE}/extras/${name}`);
  const apart = entrypoints.find((path) => !Deno.readTextFileSync(path).includes('from "../main.js"'));
  if (apart) fail(`${apart} must import startWith from main.js.`);
  const options = { platform: "browser", minify: true, codeSplitting: true, outputDir: BUILT, write: false };
  const { success, errors, outputFiles } = await Deno.bundle({ entrypoints, ...options });
  if (!success) fail(errors.map(({ text, location }) => `${location?.file}: ${text}`).join("\n"));
  return new Map(outputFiles.map((file) => [file.path.split(/[\\/]/).at(-1), file.text()]));
}

// The bundler names shared code by its hash. It is named for its users instead, so that git sees one file.
function withSteadyNames(files) {
  function steady(name) {
    if (!files.has(name) || extras.includes(name)) return name;
    const users = extras.filter((extra) => files.get(extra).includes(name));
    return users.length === extras.length ? CORE : users.join("").replaceAll(/\.js(?!$)/g, "-and-");
  }
  return new Map([...files].map(([name, text]) => [steady(name), text.replaceAll(/[\w-]+\.js/g, steady)]));
}

const files = withSteadyNames(await bundle());
if (Deno.args.includes("--check")) {
  const isCurrent = (name) => files.get(name) === Deno.readTextFileSync(`${BUILT}/${name}`);
  if (namesIn(BUILT).length !== files.size || !namesIn(BUILT).every(isCurrent)) fail("Run make scripts.");
} else {
  for (const [name, text] of files) Deno.writeTextFileSync(`${BUILT}/${name}`, text);
  for (const name of namesIn(BUILT).filter((each) => !files.has(each))) Deno.removeSync(`${BUILT}/${name}`);
}
