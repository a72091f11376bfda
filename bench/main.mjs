// Runs the chosen benchmarks, and prints a Markdown table as the results come.
import { cpus, totalmem } from "node:os";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { chromium } from "@playwright/test";
import { BENCHMARKS } from "./benchmarks.mjs";
import { Inputs } from "./inputs.mjs";
import { SHAPES } from "./shapes.mjs";
import { HEADING, line } from "./table.mjs";

const USAGE = `Usage: ./dev bench [BENCHMARK...] [--shape SHAPE]... [--runs N] [--inputs FOLDER]

  BENCHMARK  ${Object.keys(BENCHMARKS).join(", ")} (default: all)
  --shape    ${Object.keys(SHAPES).join(", ")} (default: all)
  --runs     how many runs to take the median of (default: 3)
  --inputs   keep the generated inputs in this folder, and reuse them`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    shape: { type: "string", multiple: true },
    runs: { type: "string" },
    inputs: { type: "string" },
    help: { type: "boolean" },
  },
});
const names = positionals.length > 0 ? positionals : Object.keys(BENCHMARKS);
const shapes = values.shape ?? Object.keys(SHAPES);
const runs = Number(values.runs ?? 3);
const isKnown = names.every((name) => name in BENCHMARKS) && shapes.every((name) => name in SHAPES);
if (values.help || !isKnown || !(runs >= 1)) {
  console.log(USAGE);
  process.exit(values.help ? 0 : 2);
}

const root = fileURLToPath(new URL("..", import.meta.url));
/** @type {import("./page.mjs").Browser | undefined} */
let browser;
const setup = {
  inputs: new Inputs(values.inputs && resolve(values.inputs)),
  shapes,
  runs,
  whyplan: resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "release/whyplan"),
  dist: resolve(root, "dist"),
  browser: async () =>
    (browser ??= await chromium.launch({ executablePath: process.env.CHROMIUM })),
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
