// Runs the command once, for the comment, the report, the JSON and the gate.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { environment, input, isOn, label, logInert, runStep, setOutputs } from "./runner.mjs";

const GATE_MATCHED = 3;

/** @returns {string[]} */
function options() {
  const kinds = input("fail-on").split(/[\s,]+/).filter(Boolean);
  return [
    ...kinds.map((kind) => `--fail-on=${kind}`),
    ...(isOn("no-values") ? ["--no-values"] : []),
    ...(input("viewer-url") ? [`--viewer-url=${input("viewer-url")}`] : []),
  ];
}

/** @param {string[]} files @returns {boolean} whether the gate matched */
function writeReview(files) {
  const plans = input("plan").split("\n").map((line) => line.trim()).filter(Boolean);
  if (plans.length === 0) throw new Error("The input `plan` names no file.");
  const outputs = files.map((file) => `--output=${file}`);
  const command = /[/\\]/.test(input("command")) ? resolve(input("command")) : input("command");
  const run = spawnSync(command, [...options(), ...outputs, "--", ...plans], {
    cwd: input("working-directory") || ".",
    encoding: "utf8",
  });
  if (run.error) throw new Error(`Check \`command\` and \`working-directory\`: ${run.error.message}`);
  if (run.status !== 0 && run.status !== GATE_MATCHED) {
    throw new Error(run.stderr.trim() || `whyplan ended with ${run.status ?? run.signal}.`);
  }
  if (run.stderr) logInert(run.stderr);
  return run.status === GATE_MATCHED;
}

await runStep(() => {
  const stem = join(mkdtempSync(join(environment("RUNNER_TEMP"), "whyplan-")), label());
  const files = { json: `${stem}.json`, markdown: `${stem}.md`, html: `${stem}.html` };
  const gate = writeReview(Object.values(files)) ? "failed" : "passed";
  /** @type {{plans: {summary: {replace: number}}[]}} */
  const { plans } = JSON.parse(readFileSync(files.json, "utf8"));
  const replacements = plans.reduce((sum, plan) => sum + plan.summary.replace, 0);
  setOutputs({ ...files, replacements, gate });
});
