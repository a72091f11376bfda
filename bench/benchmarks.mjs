// What is measured, against what, and the target of each.
import { statSync } from "node:fs";
import { join } from "node:path";
import { isInstalled, run } from "./command.mjs";
import { frameTimes, reactionTimes } from "./interactions.mjs";
import { inFreshPage, openPlan, parseJson } from "./page.mjs";
import { median, ms, percentile, ratioRow, size, whole } from "./table.mjs";

/** @typedef {import("./table.mjs").Cost} Cost */
/** @typedef {AsyncGenerator<import("./table.mjs").Row>} Rows */

/**
 * @typedef {object} Setup
 * @property {import("./inputs.mjs").Inputs} inputs
 * @property {string[]} shapes
 * @property {string[]} expressions
 * @property {number} size Of the larger input in `expressions`.
 * @property {number} runs
 * @property {string} whyplan The command.
 * @property {string} dist
 * @property {() => Promise<import("./page.mjs").Browser>} browser
 */

/** @type {Record<string, (setup: Setup) => Rows>} */
export const BENCHMARKS = {
  load,
  command,
  "command-scaling": (setup) => scaling(setup, "Command", (file) => commandCost(setup, file)),
  "page-scaling": (setup) => scaling(setup, "Page", (file) => pageCost(setup, file)),
  interaction,
  linear,
  expressions,
  base,
  sizes,
};

/** @type {(shape: string, count: number) => string} */
const label = (shape, count) => `${shape} ${whole(count)}`;

/** @type {(setup: Setup, command: string[]) => Promise<Cost>} */
const cost = (setup, command) => median(setup.runs, () => run(command, setup.inputs.folder));

/** @type {(setup: Setup, ...files: string[]) => Promise<Cost>} */
const commandCost = (setup, ...files) =>
  cost(setup, [setup.whyplan, ...files, "--format", "markdown"]);

/** @param {Setup} setup */
const app = (setup) => join(setup.dist, "whyplan.html");

/** @type {(setup: Setup, file: string) => Promise<Cost>} */
async function pageCost(setup, file) {
  const browser = await setup.browser();
  return median(setup.runs, () => inFreshPage(browser, (page) => openPlan(page, app(setup), file)));
}

/** @type {(setup: Setup) => Rows} */
async function* load(setup) {
  const browser = await setup.browser();
  for (const shape of setup.shapes) {
    const file = setup.inputs.json(shape, 10_000);
    const base = await median(setup.runs, () =>
      inFreshPage(browser, (page) => parseJson(page, file)),
    );
    const own = await pageCost(setup, file);
    const ratio = { own: own.ms, base: base.ms, unit: ms, limit: 1.5 };
    yield ratioRow("Page shown / `JSON.parse`", label(shape, 10_000), ratio);
  }
}

/** @type {(setup: Setup) => Rows} */
async function* command(setup) {
  for (const shape of setup.shapes) {
    const [file, input] = [setup.inputs.json(shape, 10_000), label(shape, 10_000)];
    const own = (await commandCost(setup, file)).ms;
    const others = [
      ["jq", "empty", file],
      ["tf-peek", file],
      ["tofui", file, "--build-name", "bench"],
    ];
    for (const other of others) {
      const measure = `Command / ${other[0]}`;
      yield isInstalled(other[0])
        ? ratioRow(measure, input, {
            own,
            base: (await cost(setup, other)).ms,
            unit: ms,
            limit: 0.25,
          })
        : { measure, input, figures: "not installed", target: "0.25x" };
    }
  }
}

/** @type {(setup: Setup, subject: string, measure: (file: string) => Promise<Cost>) => Rows} */
async function* scaling(setup, subject, measure) {
  for (const shape of setup.shapes) {
    for (const count of [10_000, 50_000]) {
      const file = setup.inputs.json(shape, count);
      const small = await measure(setup.inputs.json(shape, count / 10));
      const large = await measure(file);
      yield* tenfold(subject, `${label(shape, count)} / ${whole(count / 10)}`, small, large);
      const ratio = { own: large.bytes, base: statSync(file).size, unit: size, limit: 3 };
      yield ratioRow(`${subject} memory / file`, label(shape, count), ratio);
    }
  }
}

/** @type {(subject: string, input: string, small: Cost, large: Cost) => import("./table.mjs").Row[]} */
const tenfold = (subject, input, small, large) => [
  ratioRow(`${subject} time`, input, { own: large.ms, base: small.ms, unit: ms, limit: 13 }),
  ratioRow(`${subject} memory`, input, {
    own: large.bytes,
    base: small.bytes,
    unit: size,
    limit: 13,
  }),
];

/** @type {(setup: Setup) => Rows} */
async function* interaction(setup) {
  for (const shape of setup.shapes) {
    const [file, input] = [setup.inputs.json(shape, 50_000), label(shape, 50_000)];
    const { reactions, frames } = await inFreshPage(await setup.browser(), async (page) => {
      await openPlan(page, app(setup), file);
      return { reactions: await reactionTimes(page), frames: await frameTimes(page) };
    });
    for (const [measure, time] of reactions) {
      yield { measure, input, figures: ms(time), target: "100 ms", holds: time < 100 };
    }
    for (const [gesture, times] of frames) {
      const slow = percentile(times, 0.95);
      const measure = `${gesture}, 95% of frames`;
      yield { measure, input, figures: ms(slow), target: "20 ms", holds: slow <= 20 };
    }
  }
}

/** @type {(setup: Setup) => Rows} */
async function* linear(setup) {
  const { inputs } = setup;
  /** @param {number} count */
  const text = (count) => commandCost(setup, inputs.text(count));
  yield* tenfold("Command", "text 10,000 / 1,000", await text(1_000), await text(10_000));
  /** @param {number} count */
  const sources = (count) => commandCost(setup, inputs.json("flat", count), inputs.sources(count));
  yield* tenfold(
    "Command",
    "source files 1,000 / 100",
    await sources(1_000),
    await sources(10_000),
  );
}

/** @type {(setup: Setup) => Rows} */
async function* expressions(setup) {
  const tenth = Math.ceil(setup.size / 10);
  for (const shape of setup.expressions) {
    const base = (await commandCost(setup, setup.inputs.stack(shape, tenth))).ms;
    const own = (await commandCost(setup, setup.inputs.stack(shape, setup.size))).ms;
    const input = `${label(shape, setup.size)} / ${whole(tenth)}`;
    yield ratioRow("Command time, ten times the size", input, { own, base, unit: ms, limit: 15 });
  }
}

/** @type {(setup: Setup) => Rows} */
async function* base(setup) {
  for (const shape of setup.expressions) {
    yield* againstSources(setup, label(shape, 10_000), setup.inputs.stackEdit(shape, 10_000));
  }
  if (setup.shapes.includes("flat")) {
    yield* againstSources(setup, "source files 1,000", setup.inputs.flatEdit(10_000));
  }
}

/** @type {(setup: Setup, input: string, files: import("./inputs.mjs").PullRequest) => Rows} */
async function* againstSources(setup, input, { plan, sources, base, diff }) {
  const alone = (await commandCost(setup, plan, sources)).ms;
  for (const [name, more] of Object.entries({ base: ["--base", base], diff: [diff] })) {
    const own = (await commandCost(setup, plan, sources, ...more)).ms;
    const ratio = { own, base: alone, unit: ms, limit: 2 };
    yield ratioRow(`Command with a ${name} / sources alone`, input, ratio);
  }
}

/** @type {(setup: Setup) => Rows} */
async function* sizes(setup) {
  const [bytes, limit] = [statSync(app(setup)).size, 2_200_000];
  const [measure, input] = ["Size", "offline file"];
  const [figures, target] = [bytes, limit].map((it) => `${whole(it / 1000)} KB`);
  yield { measure, input, figures, target, holds: bytes <= limit };
}
