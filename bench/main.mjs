// Runs the chosen benchmarks, and prints a Markdown table as the results come.
import { cpus, totalmem } from "node:os";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { BENCHMARKS } from "./benchmarks.mjs";
import { EXPRESSIONS } from "./expressions.mjs";
import { Inputs } from "./inputs.mjs";
import { SHAPES } from "./shapes.mjs";
import { HEADING, line } from "./table.mjs";

const USAGE = `Usage: ./dev bench [BENCHMARK...] [OPTION...]

  BENCHMARK  ${Object.keys(BENCHMARKS).join(", ")} (default: all)
  --shape    ${Object.keys(SHAPES).join(", ")}; for expressions: ${Object.keys(EXPRESSIONS).join(", ")}
             (default: all; may be repeated)
  --size     how many instances the larger input of expressions has (default: 5000)
  --whyplan  the command to measure (default: the release build)
  --runs     how many runs to take the median of (default: 3)
  --inputs   keep the generated inputs in this folder, and reuse them

bench/run takes the same arguments and builds nothing, so this needs only Node and GNU time:

  bench/run expressions --whyplan target/debug/whyplan --size 2000 --runs 1`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    shape: { type: "string", multiple: true },
    runs: { type: "string" },
    size: { type: "string" },
    whyplan: { type: "string" },
    inputs: { type: "string" },
    help: { type: "boolean" },
  },
});
const names = positionals.length > 0 ? positionals : Object.keys(BENCHMARKS);
const allShapes = Object.keys({ ...SHAPES, ...EXPRESSIONS });
const shapes = values.shape ?? allShapes;
const size = Number(values.size ?? 5000);
const runs = Number(values.runs ?? 3);
const isKnown =
  names.every((name) => name in BENCHMARKS) && shapes.every((name) => allShapes.includes(name));
if (values.help || !isKnown || !(runs >= 1) || !(Number.isInteger(size) && size >= 10)) {
  console.log(USAGE);
  process.exit(values.help ? 0 : 2);
}

const root = fileURLToPath(new URL("..", import.meta.url));
/** @type {import("./page.mjs").Browser | undefined} */
let browser;
const setup = {
  inputs: new Inputs(values.inputs && resolve(values.inputs)),
  shapes: shapes.filter((name) => name in SHAPES),
  expressions: shapes.filter((name) => name in EXPRESSIONS),
  size,
  runs,
  whyplan: values.whyplan
    ? resolve(values.whyplan)
    : resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "release/whyplan"),
  dist: resolve(root, "dist"),
  browser: async () => {
    const { chromium } = await import("@playwright/test");
    browser ??= await chromium.launch({ executablePath: process.env.CHROMIUM });
    return browser;
  },
};

console.log(HEADING);
try {
  for (const name of names) {
    for await (const row of BENCHMARKS[name](setup)) console.log(line(row));
  }
  const machine = `${cpus().length} cores (${cpus()[0].model}), ${Math.round(totalmem() / 2 ** 30)} GB`;
  console.log(
    `\nMedians of ${runs}, on ${machine}${browser ? `, Chromium ${browser.version()}` : ""}.`,
  );
} finally {
  await browser?.close();
}
