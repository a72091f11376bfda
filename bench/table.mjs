// The results, as lines of a Markdown table.

/**
 * @typedef {object} Row
 * @property {string} measure
 * @property {string} input
 * @property {string} figures
 * @property {string} target
 * @property {boolean} [holds] Left out if it could not be measured.
 */

/** @typedef {{ ms: number, bytes: number }} Cost */

export const HEADING = "| Measure | Input | Figures | Target | Holds |\n|---|---|---|---|---|";

/** @param {Row} row */
export function line({ measure, input, figures, target, holds }) {
  const verdict = holds === undefined ? "not measured" : holds ? "yes" : "**no**";
  return `| ${[measure, input, figures, target, verdict].join(" | ")} |`;
}

/** @param {number} value */
export const whole = (value) => Math.round(value).toLocaleString("en");

/** @param {number} value */
export const ms = (value) => `${whole(value)} ms`;

/** @param {number} bytes */
export const size = (bytes) =>
  bytes < 2e6 ? `${whole(bytes / 1e3)} KB` : `${whole(bytes / 1e6)} MB`;

/**
 * A row whose target is a ratio that must not be passed.
 * @param {string} measure
 * @param {string} input
 * @param {{ own: number, base: number, unit: (value: number) => string, limit: number }} ratio
 * @returns {Row}
 */
export function ratioRow(measure, input, { own, base, unit, limit }) {
  const figures = `${unit(own)} / ${unit(base)} = ${(own / base).toFixed(2)}x`;
  return { measure, input, figures, target: `${limit}x`, holds: own / base <= limit };
}

/**
 * @param {number[]} values
 * @param {number} share
 */
export function percentile(values, share) {
  return [...values].sort((a, b) => a - b)[Math.ceil(values.length * share) - 1];
}

/**
 * The median of each figure, over runs made one after another.
 * @param {number} runs
 * @param {() => Cost | Promise<Cost>} measure
 * @returns {Promise<Cost>}
 */
export async function median(runs, measure) {
  /** @type {Cost[]} */
  const costs = [];
  while (costs.length < runs) costs.push(await measure());
  /** @param {keyof Cost} figure */
  const middle = (figure) =>
    percentile(
      costs.map((cost) => cost[figure]),
      0.5,
    );
  return { ms: middle("ms"), bytes: middle("bytes") };
}
