// A pull request: its diff or base as input, and each line tied to its changes.
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import {
  choose,
  copy,
  detail,
  drop,
  example,
  expect,
  JUJU,
  node,
  open,
  openExample,
  openExport,
  paste,
  pick,
  planOf,
  save,
  selected,
  test,
  unpacked,
  untilShown,
  verdict,
  view,
  visit,
} from "./support.js";

const NAME = "aws-pull-request";
const PLAN = example(`${NAME}/plan.json`);
const SOURCES = example(`${NAME}/src`);
const DIFF = readFileSync(example(`${NAME}/change.diff`), "utf8");

const diff = (page) => page.locator("#edits");
const line = (page, text) => diff(page).locator(".source", { hasText: text });
const beside = (page, text) =>
  diff(page).locator(".passage", { hasText: text }).getByRole("button");
const lit = (page) => page.locator("#graph .node:not(.dim) > title");
const litLines = (page) => diff(page).locator(".lit .added .text");
const expectLit = (page, titles) =>
  expect.poll(async () => (await lit(page).allTextContents()).sort()).toEqual(titles);

const openPlanAndSources = (page) => untilShown(page, () => drop(page, [PLAN, SOURCES]));

async function expectBlame(page) {
  await expect(beside(page, "storage_encrypted = true")).toHaveText(/Replaces 5.*Data loss/);
  await expect(beside(page, "log_retention_days = 90")).toHaveText(/Updates 2/);
  await expect(beside(page, '"t3.medium"')).toHaveText(/Changes no resource/);
  await expect(diff(page).locator("h2:has(.unrelated) + .row")).toHaveText(/aws_ami\.bastion/);
}

function baseFolder() {
  const folder = test.info().outputPath("before");
  cpSync(SOURCES, folder, { recursive: true });
  for (const [file, now, before] of [
    ["database.tf", "encrypted = true", "encrypted = false"],
    ["terraform.tfvars", "= 90", "= 14"],
    ["variables.tf", "t3.medium", "t3.small"],
  ]) {
    const path = `${folder}/${file}`;
    writeFileSync(path, readFileSync(path, "utf8").replace(now, before));
  }
  return folder;
}

/** Opens a plan that replaces `thing.a`, with a diff that rewrites each line of `[file, old, new]`. */
async function openPullRequest(page, files) {
  const folder = test.info().outputPath("sources");
  mkdirSync(folder, { recursive: true });
  const plan = planOf([["thing.a", ["delete", "create"], { input: 1 }, { input: 2 }]]);
  writeFileSync(`${folder}/plan.json`, plan.buffer);
  const patches = files.map(([file, before, now]) => {
    writeFileSync(`${folder}/${file}`, `${now.join("\n")}\n`);
    const lines = now.map((it, at) => (it === before[at] ? ` ${it}` : `-${before[at]}\n+${it}`));
    const hunk = `@@ -1,${now.length} +1,${now.length} @@`;
    return `--- a/${file}\n+++ b/${file}\n${hunk}\n${lines.join("\n")}\n`;
  });
  await untilShown(page, () => drop(page, [folder]));
  await untilShown(page, () => paste(page, patches.join("")));
}

const thing = (input) => ['resource "thing" "a" {', `  input = ${input}`, "}"];

test("a pasted diff leads to a lit chain", async ({ page }) => {
  await openPlanAndSources(page);
  await expect(view(page, "Edits")).toHaveCount(0);
  await untilShown(page, () => paste(page, DIFF));
  await expectBlame(page);
  await line(page, "log_retention_days = 90").click();
  await expectLit(page, [
    "aws_cloudwatch_log_group.web",
    "terraform.tfvars:4 var.log_retention_days",
  ]);
  await line(page, "storage_encrypted = true").click();
  await expectLit(page, [
    "aws_db_instance.orders",
    "aws_instance.web",
    "aws_lb_target_group_attachment.web",
    "database.tf:11 storage_encrypted",
  ]);
  await expect(page.locator("#graph .edge.lit")).toHaveCount(3);
  await expect(node(page, "aws_lb_target_group_attachment.web")).toBeInViewport();
  await expect(detail(page).locator(".branch")).toHaveText([
    /aws_db_instance\.orders/,
    /aws_instance\.web×2.*user_data/,
    /attachment\.web×2.*target_id/,
  ]);
  await line(page, '"t3.medium"').click();
  await expectLit(page, []);
});

test("a diff waits for its plan, also after input that cannot be read", async ({ page }) => {
  await paste(page, DIFF);
  await expect(page.locator(".dropzone h2")).toContainText("The diff is here");
  await expect(page.getByRole("alert")).toBeEmpty();
  await paste(page, "not a plan");
  await expect(page.getByRole("alert")).not.toBeEmpty();
  await openPlanAndSources(page);
  await expectBlame(page);
});

test("a diff that waits can be given up, and does not join an example", async ({ page }) => {
  await paste(page, DIFF);
  await page.getByRole("button", { name: "Start again" }).click();
  await expect(page.locator(".dropzone h2")).toHaveText("Drop or paste a plan anywhere");
  await paste(page, DIFF);
  await expect(page.locator(".dropzone h2")).toContainText("The diff is here");
  await openExample(page, "juju-cos-upgrade");
  await expect(view(page, "Edits")).toHaveCount(0);
});

test("a base folder can come after the plan, and waits for the sources", async ({ page }) => {
  await open(page, PLAN);
  await page.getByRole("button", { name: "Open", exact: true }).click();
  await choose(page, "Add the base folder", baseFolder());
  await expect(page.locator(".notices")).toContainText("The base folder is here");
  await choose(page, "Add the folder", SOURCES);
  await expectBlame(page);
});

test("a base folder can come before the plan", async ({ page }) => {
  await pick(page, "add the base folder", baseFolder());
  await expect(page.locator(".dropzone h2")).toContainText("The base folder is here");
  await openPlanAndSources(page);
  await expectBlame(page);
});

test("without the sources, a diff is a guess that calls nothing harmless", async ({ page }) => {
  await open(page, PLAN);
  await untilShown(page, () => paste(page, DIFF));
  await expect(beside(page, "storage_encrypted = true")).toHaveText(/Probably replaces/);
  await expect(diff(page)).toContainText("Not matched to the diff");
  await expect(page.locator("main")).not.toContainText(/no resource|not from this pull request/i);
  await untilShown(page, () => drop(page, [SOURCES]));
  await expectBlame(page);
});

test("a diff that does not fit is refused, and loses nothing", async ({ page }) => {
  await openExample(page, NAME);
  await paste(page, DIFF.replace("+  storage_encrypted = true", "+  multi_az = true"));
  await expect(page.getByRole("alert")).toContainText("database.tf");
  await expectBlame(page);
  await page.keyboard.press("Escape");
  await openExport(page);
  expect(unpacked(await copy(page, "Copy link"))).toContain("t3.medium");
});

test("another plan does not inherit the diff", async ({ page }) => {
  await openExample(page, NAME);
  await open(page, JUJU);
  await expect(view(page, "Causes")).toHaveAttribute("aria-pressed", "true");
  await expect(view(page, "Edits")).toHaveCount(0);
});

test("a change shows its line, or that it has none", async ({ page }) => {
  await openExample(page, NAME);
  await node(page, "aws_cloudwatch_log_group.web").click();
  await expect(litLines(page)).toHaveText(["log_retention_days = 90"]);
  await expect(detail(page).locator("h3").first()).toHaveText("From this pull request");
  await expect(detail(page).locator(".source .text")).toHaveText([/= 14/, /= 90/]);
  await node(page, "aws_instance.bastion").click();
  await expect(detail(page).locator("h3").first()).toHaveText("Not from this pull request");
  await expect(litLines(page)).toHaveCount(0);
});

test("an edit is selected in the graph, and leads back to the diff", async ({ page }) => {
  await openExample(page, NAME);
  await view(page, "Changes").click();
  await expect(diff(page)).toHaveCount(0);
  await node(page, "log_retention_days").click();
  await expect(selected(page)).toContainText("log_retention_days");
  await detail(page).getByRole("button", { name: "Show terraform.tfvars:4 in the diff" }).click();
  await expect(litLines(page)).toHaveText(["log_retention_days = 90"]);
  await page.goBack();
  await expect(view(page, "Changes")).toHaveAttribute("aria-pressed", "true");
});

test("the keys go through the edits and along their chains", async ({ page }) => {
  await openExample(page, NAME);
  await page.keyboard.press("d");
  await expect(selected(page)).toHaveText("aws_db_instance.orders");
  await page.keyboard.press("u");
  await expect(node(page, "storage_encrypted")).toHaveAttribute("aria-selected", "true");
  await page.keyboard.press("k");
  await expect(litLines(page)).toHaveText([/t3\.medium/]);
  await page.keyboard.press("1");
  await page.keyboard.press("0");
  await expect(diff(page)).toBeFocused();
  for (const key of ["Tab", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect(page.locator(":focus")).toHaveAccessibleName(/database\.tf:11.*Replaces 5/);
  await expect(litLines(page)).toHaveText([/storage_encrypted/]);
});

test("a link, a report and a picture keep the edits", async ({ page }) => {
  await openExample(page, NAME);
  await line(page, "log_retention_days = 90").click();
  await openExport(page);
  expect(readFileSync(await save(page, "SVG"), "utf8")).toContain(">database.tf:11</text>");
  const [link, report] = [await copy(page, "Copy link"), await save(page, "Save report")];
  await visit(page, pathToFileURL(report).href);
  await expectBlame(page);
  await visit(page, link);
  await expectBlame(page);
  await expect(litLines(page)).toHaveText(["log_retention_days = 90"]);
});

test("markup in a line of the diff stays text", async ({ page }) => {
  const markup = "<img src=x onerror=alert(1)></span><script>alert(1)</script>";
  await openPullRequest(page, [["a<b>.tf", thing(1), thing(`2 + 0 * length("${markup}\u202e")`)]]);
  await expect(litLines(page)).toContainText(markup);
  await expect(detail(page).locator(".added")).toContainText(markup);
  await expect(node(page, "input")).toContainText("a<b>.tf:2");
  await expect(page.locator("main :is(img, script, b)")).toHaveCount(0);
  await expect(page.locator("main")).not.toContainText("\u202e");
});

test("in thousands of lines, the destructive one is in sight at once", async ({ page }) => {
  const locals = (name, value) => [
    "locals {",
    ...Array.from(
      { length: 1000 },
      (_, n) => `  ${name}${n} = "${value} ${"and so on ".repeat(n % 9)}"`,
    ),
    "}",
  ];
  await openPullRequest(page, [
    ["a.tf", locals("a", "old"), locals("a", "new")],
    ["z.tf", [...locals("z", "old"), ...thing(1)], [...locals("z", "new"), ...thing(2)]],
  ]);
  await expect(beside(page, "input = 2")).toBeInViewport();
  expect(await diff(page).locator(".source").count()).toBeLessThan(400);
  await page.keyboard.press("j");
  await expect(line(page, 'a0 = "new')).toBeInViewport();
  await expect(verdict(page)).toContainText("1 replacement");
});

test("a phone has a panel for the diff", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 780 });
  await openExample(page, NAME);
  const panel = (name) => page.locator(".panes").getByRole("button", { name });
  await panel("Edits").click();
  await expect(beside(page, "storage_encrypted = true")).toBeInViewport({ ratio: 1 });
  await beside(page, "log_retention_days = 90").click();
  await expect(detail(page).locator(".branch")).toBeInViewport();
  await panel("Graph").click();
  await expect(node(page, "log_retention_days")).toBeInViewport();
  await expect(diff(page)).toBeHidden();
});
