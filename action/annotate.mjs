// Says on each edited line what it causes. The SARIF log has the worst first.
import { readFileSync } from "node:fs";
import { annotate, input, runStep } from "./runner.mjs";

/** GitHub drops what one step has beyond this many of a level. */
const LIMIT = 10;
const LEVELS = /** @type {const} */ ({ error: "error", warning: "warning", note: "notice" });

/** @typedef {object} Result
 * @property {keyof LEVELS} level
 * @property {{text: string}} message
 * @property {{physicalLocation: Place}[]} locations
 * @property {{title: string, onEdit: boolean}} properties */
/** @typedef {{artifactLocation: {uri: string}, region: {startLine: number, endLine: number}}} Place */

/** Undoes SARIF's escapes. @param {string} text @returns {string} */
function plain(text) {
  const unlinked = text.includes("](") ? text.replace(/\\([\\[\]])/g, "$1") : text;
  return unlinked.replace(/([{}])\1/g, "$1");
}

await runStep(() => {
  const [run] = JSON.parse(readFileSync(input("sarif"), "utf8")).runs;
  /** @type {Result[]} */
  const results = [...run.results, ...run.properties.otherEdits];
  const counts = { error: 0, warning: 0, note: 0 };
  for (const { level, message, locations, properties } of results) {
    if (!properties.onEdit || ++counts[level] > LIMIT) continue;
    const { artifactLocation, region } = locations[0].physicalLocation;
    annotate(LEVELS[level], plain(message.text), {
      file: decodeURIComponent(artifactLocation.uri),
      line: region.startLine,
      endLine: region.endLine,
      title: properties.title,
    });
  }
  const left = Object.values(counts).reduce((sum, count) => sum + Math.max(0, count - LIMIT), 0);
  if (left > 0) console.log(`${left} more would pass GitHub's limit on annotations. See the report.`);
});
