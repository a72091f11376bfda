// The workflow of docs/pull-requests.md and the files in recipes/, run as their platforms would.
import assert from "node:assert/strict";
import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parse } from "yaml";
import { startGitHub } from "./github.mjs";
import { startGitLab, TOKEN } from "./gitlab.mjs";
import { BEFORE, COMMAND, ROOT } from "./runner.mjs";
import { bash, execute, isDue, runAction, scratch, writeProgram } from "./runner.mjs";

const CASE = join(ROOT, "tests/cases/tofu-triggers");
const RESOURCE = /terraform_data/;

function workflow() {
  const page = readFileSync(join(ROOT, "docs/pull-requests.md"), "utf8");
  return parse(page.match(/```yaml\n(.*?)```/s)[1]);
}

function recipe(name) {
  return parse(readFileSync(join(ROOT, "recipes", name), "utf8"));
}

/** A PATH with whyplan, and a Terraform that fails where the real one could wait for an answer. */
function tools(t, plan = join(CASE, "plan.tfplan")) {
  const folder = scratch(t);
  writeProgram(folder, "whyplan", `exec '${COMMAND}' "$@"`);
  const terraform = `case "$*" in
    "init -input=false") ;;
    "plan -input=false -out "*) cp '${plan}' "$4" ;;
    "show -json "*) cat '${CASE}/plan.json' ;;
    *) exit 9 ;;
  esac`;
  writeProgram(folder, "terraform", terraform);
  return `${folder}:${process.env.PATH}`;
}

async function runWorkflow(t, api, plan) {
  const workspace = scratch(t);
  const env = { PATH: tools(t, plan), GITHUB_OUTPUT: join(scratch(t), "output") };
  let failed = false;
  for (const step of workflow().jobs.plan.steps) {
    if (!isDue(step, failed)) continue;
    const options = { workspace, jobStatus: failed ? "failure" : "success" };
    let run;
    if (step.run) run = await bash(step.run, env, workspace);
    else if (step.uses.includes("/whyplan@")) run = await runAction(t, api, step.with, options);
    failed ||= Boolean(run?.status);
  }
  return failed ? "failure" : "success";
}

/** GitLab's runner joins a job's script into one, for bash or else sh. */
async function runJob(t, api, { plan, shell = "sh", ...variables } = {}) {
  const env = {
    PATH: tools(t, plan),
    REVIEW_TOKEN: TOKEN,
    CI_API_V4_URL: api.url,
    CI_MERGE_REQUEST_PROJECT_ID: 5,
    CI_MERGE_REQUEST_IID: 7,
    CI_PIPELINE_ID: 100,
    CI_JOB_NAME: "plan",
    CI_JOB_URL: "https://example.com/jobs/1",
    CI_COMMIT_SHA: "first",
    ...variables,
  };
  const cwd = scratch(t);
  const { script, artifacts } = recipe("gitlab.yml").plan;
  const run = await execute(shell, ["-ec", script.join("\n")], { env, cwd });
  return { ...run, hasReport: existsSync(join(cwd, artifacts.paths[0])) };
}

/** `leaveFiles` stands for the built-in steps. */
function runAtlantis(t, leaveFiles) {
  const cwd = scratch(t);
  const files = { PLANFILE: join(cwd, "my app.tfplan"), SHOWFILE: join(cwd, "my app.json") };
  leaveFiles(files);
  const { run } = recipe("atlantis.yml").workflows.default.plan.steps.at(-1);
  return execute("sh", ["-c", run], { env: { PATH: tools(t), ...files }, cwd });
}

test("GitHub: a plan is reviewed, and a failed one marks that review outdated", async (t) => {
  const api = await startGitHub(t);
  assert.equal(await runWorkflow(t, api), "success");
  assert.match(api.comments[0].body, RESOURCE);
  assert.doesNotMatch(api.comments[0].body, /Outdated/);
  assert.equal(await runWorkflow(t, api, "missing"), "failure");
  assert.deepEqual(api.comments.map(({ body }) => body.includes("Outdated")), [true]);
});

test("GitHub: the runs of one pull request queue", () => {
  assert.match(workflow().concurrency, /github\.workflow.*github\.ref/);
});

test("GitLab: each job keeps one note, past others' notes and copies of the marker", async (t) => {
  const body = "<!-- whyplan plan -->\n<!-- 1 -->\nnot ours";
  const notes = Array.from({ length: 200 }, (_, at) => ({ id: at + 1, body, author: { id: 2 } }));
  const api = await startGitLab(t, { notes });
  for (const [shell, CI_PIPELINE_ID, CI_COMMIT_SHA] of [["sh", 99, "first"], ["bash", 100, "second"]]) {
    for (const CI_JOB_NAME of ["plan", "plan: [eu]"]) {
      const run = await runJob(t, api, { shell, CI_PIPELINE_ID, CI_COMMIT_SHA, CI_JOB_NAME });
      assert.deepEqual([run.status, run.hasReport], [0, true], run.log);
    }
  }
  const written = notes.filter((note) => note.body !== body);
  assert.deepEqual(written.map(({ id }) => id), [201, 202]);
  for (const note of written) assert.match(note.body, /terraform_data.*commit second/s);
});

test("GitLab: a failed plan replaces the review, which no older pipeline restores", async (t) => {
  const api = await startGitLab(t);
  await runJob(t, api);
  assert.equal((await runJob(t, api, { plan: "missing", CI_PIPELINE_ID: 101 })).status, 1);
  assert.equal((await runJob(t, api)).status, 0);
  assert.equal(api.notes.length, 1);
  assert.match(api.notes[0].body, /No review/);
  assert.doesNotMatch(api.notes[0].body, RESOURCE);
});

test("GitLab: the gate fails the job only after the note is there", async (t) => {
  const api = await startGitLab(t);
  assert.equal((await runJob(t, api, { plan: join(ROOT, BEFORE.plan) })).status, 3);
  assert.match(api.notes[0].body, /aws_db_instance/);
});

test("GitLab: a note that cannot be posted fails the job, with the reason", async (t) => {
  for (const [server, variables, reason] of [
    [{}, { REVIEW_TOKEN: "" }, /REVIEW_TOKEN/],
    [{}, { REVIEW_TOKEN: "expired" }, /error: 401/],
    [{ writes: 403 }, {}, /error: 403/],
  ]) {
    const run = await runJob(t, await startGitLab(t, server), variables);
    assert.notEqual(run.status, 0);
    assert.match(run.log, reason);
  }
});

test("Atlantis: a local plan and a remote one are both reviewed", async (t) => {
  const local = ({ PLANFILE, SHOWFILE }) => {
    copyFileSync(join(CASE, "plan.tfplan"), PLANFILE);
    copyFileSync(join(CASE, "plan.json"), SHOWFILE);
  };
  const remote = ({ PLANFILE }) => {
    const text = readFileSync(join(CASE, "plan.txt"), "utf8");
    writeFileSync(PLANFILE, `Atlantis: this plan was created by remote ops\n${text}`);
  };
  for (const leaveFiles of [local, remote]) {
    const run = await runAtlantis(t, leaveFiles);
    assert.equal(run.status, 0);
    assert.match(run.log, RESOURCE);
    assert.doesNotMatch(run.log, /could not review/);
  }
});

test("Atlantis: a plan that whyplan cannot read is said, and does not fail", async (t) => {
  const run = await runAtlantis(t, ({ PLANFILE }) => writeFileSync(PLANFILE, "no plan"));
  assert.equal(run.status, 0);
  assert.match(run.log, /could not review/);
});
