// Writes the job summary, and the comment where the token allows it.
import { appendFileSync, readFileSync } from "node:fs";
import { Forbidden, keepComment } from "./comments.mjs";
import { annotate, environment, event, input, isOn, label, runStep } from "./runner.mjs";

const READ_ONLY =
  "The token may not comment, so the review is in the job summary only. That is expected for a " +
  "pull request from a fork. Otherwise give the job `pull-requests: write`.";

/** @returns {number | undefined} */
function pullRequest() {
  const given = input("pull-request");
  if (/^\d+$/.test(given)) return Number(given);
  if (given) throw new Error("pull-request must be a number.");
  const { pull_request, issue } = event();
  return pull_request?.number ?? (issue?.pull_request && issue.number);
}

/** @returns {string} */
function text() {
  const report = input("report-url") && `[Open the full report](${input("report-url")}) · `;
  const review = readFileSync(input("markdown"), "utf8");
  return `${review}\n${report}<sub>\`${label()}\`</sub>\n`;
}

await runStep(async () => {
  const review = text();
  appendFileSync(environment("GITHUB_STEP_SUMMARY"), review);
  const number = isOn("comment") && pullRequest();
  if (!number) return;
  try {
    await keepComment(number, label(), review);
  } catch (error) {
    if (error instanceof Forbidden) annotate("notice", READ_ONLY);
    else annotate("warning", `The comment was not updated; see the job summary. ${error}`);
  }
});
