import { cpSync, readFileSync, writeFileSync } from "node:fs";
import {
  choose,
  detail,
  drop,
  expect,
  JUJU,
  node,
  offlineFile,
  open,
  paste,
  planOf,
  repository,
  selected,
  test,
  untilShown,
  VPC,
  verdict,
  visit,
} from "./support.js";

const TRIGGERS = repository("tests/cases/tofu-triggers");
const JUJU_SOURCES = repository("public/examples/juju-cos-upgrade/src");
const TERRAGRUNT = repository("tests/findings/terragrunt");

const caption = (page) => page.locator(".bar .caption");
const toast = (page) => page.locator(".toast");
const planNames = (page) => page.locator(".bar select option");
const openDialog = (page) => page.getByRole("button", { name: "Open", exact: true }).click();
const named = (name, content) => ({ name, mimeType: "text/plain", buffer: Buffer.from(content) });
const dropped = (page, files, options) => untilShown(page, () => drop(page, files, options));

function copyOf(folder, extras = {}) {
  const copy = test.info().outputPath("src");
  cpSync(folder, copy, { recursive: true });
  for (const [name, text] of Object.entries(extras)) writeFileSync(`${copy}/${name}`, text);
  return copy;
}

/** Opens a plan, and selects something other than what it opens on. */
async function openAndSelect(page) {
  await open(page, JUJU);
  await node(page, "juju_offer.grafana_dashboards").click();
  await expect(selected(page)).toContainText("juju_offer");
}

async function expectNothingLost(page) {
  await expect(verdict(page)).toHaveText(/^6 replacements/);
  await expect(selected(page)).toContainText("juju_offer");
}

for (const where of ["served", "from a file"]) {
  test(`${where}, a saved plan alone gives an exact chain`, async ({ page }) => {
    if (where === "from a file") await visit(page, offlineFile);
    await dropped(page, [`${TRIGGERS}/plan.tfplan`]);
    await expect(caption(page)).toHaveText("plan.tfplan, with saved sources");
    await page.locator("#search").fill("cache_namespace");
    await page.keyboard.press("Enter");
    await expect(detail(page).locator(".chain .who")).toContainText([
      "terraform_data.schema[1]",
      "null_resource.migrate[1]",
      "cache_namespace",
    ]);
    await expect(detail(page).locator(".chain")).toContainText("main.tf:");
    await expect(detail(page).locator(".chain")).not.toContainText(/probably|possible/);
  });
}

const STRAYS = {
  "an old plan": () => ({ "old.json": readFileSync(VPC) }),
  "the same plan": () => ({ "plan.json": readFileSync(JUJU) }),
  "a note with a summary": () => ({
    "notes.txt": "Last week:\nPlan: 1 to add, 0 to change, 1 to destroy.\n",
  }),
};

for (const [stray, files] of Object.entries(STRAYS)) {
  test(`a folder of sources with ${stray} inside joins the open plan`, async ({ page }) => {
    await openAndSelect(page);
    await expect(caption(page)).toHaveText("plan.json, without sources");
    await dropped(page, [copyOf(JUJU_SOURCES, files())]);
    await expect(toast(page)).toContainText(/Added \d+ source files/);
    await expect(caption(page)).toHaveText("plan.json, with sources");
    await expectNothingLost(page);
    const leftOut = page.locator(".banner", { hasText: "left out" });
    await expect(leftOut).toHaveCount(stray === "the same plan" ? 0 : 1);
  });
}

const FRAGMENTS = {
  "half a text plan": () =>
    readFileSync(repository("tests/cases/aws-vpc-cascade/plan.txt"), "utf8").slice(0, 20_000),
  "an error": () =>
    '╷\n│ Error: Module not installed\n│ \n│   on main.tf line 1:\n│    1: module "a" {\n│ \n│ Run "terraform init".\n╵\n',
};

for (const [fragment, text] of Object.entries(FRAGMENTS)) {
  test(`pasting ${fragment} keeps the open plan`, async ({ page }) => {
    await openAndSelect(page);
    await untilShown(page, () => paste(page, text()));
    await expect(toast(page)).toContainText("not a whole plan");
    await expectNothingLost(page);
    await page.getByLabel("Plan", { exact: true }).selectOption({ index: 1 });
    await expect(verdict(page)).toHaveText(/^(Partial plan|Planning failed)/);
    await expect(page.locator("main")).not.toContainText(/changes nothing|Nothing is replaced/);
  });
}

test("another saved plan and then its JSON are one plan, with its sources", async ({ page }) => {
  await open(page, JUJU);
  await dropped(page, [`${TRIGGERS}/plan.tfplan`]);
  await dropped(page, [`${TRIGGERS}/plan.json`]);
  await expect(toast(page)).toContainText("another form of the open plan");
  await expect(caption(page)).toHaveText("plan.json, with saved sources");
});

test("sources that come before their plan wait for it", async ({ page }) => {
  await open(page, VPC);
  await dropped(page, [JUJU_SOURCES]);
  await expect(toast(page)).toContainText("do not fit this plan");
  await dropped(page, [JUJU]);
  await expect(caption(page)).toHaveText("plan.json, with sources");
});

test("each of several plans keeps its own folder called src, and the page stays", async ({
  page,
}) => {
  await dropped(page, [VPC, repository("public/examples/aws-vpc-cascade/src")]);
  await dropped(page, [JUJU], { shift: true });
  await node(page, "juju_offer.grafana_dashboards").click();
  await dropped(page, [JUJU_SOURCES]);
  await expect(toast(page)).toContainText("They fit plan.json (2)");
  await expectNothingLost(page);
  await expect(caption(page)).toHaveText("with sources");
  await page.getByLabel("Plan", { exact: true }).selectOption({ index: 0 });
  await expect(verdict(page)).toContainText("39 replacements");
  await expect(caption(page)).toHaveText("with sources");
});

test("a picture and a printed state are called what they are", async ({ page }) => {
  await openAndSelect(page);
  await drop(page, [repository("docs/screenshot.png")]);
  await expect(page.getByRole("alert")).toContainText("is a picture");
  await paste(page, '# thing.a:\nresource "thing" "a" {\n    id = "1"\n}\n');
  await expect(page.getByRole("alert")).toContainText("is a state");
  await expectNothingLost(page);
});

test("the offline file says why it cannot read a dropped folder, and what can", async ({
  page,
  browserName,
}) => {
  test.skip(browserName === "firefox", "The refusal is Chromium's, and BiDi drops no real folder.");
  await visit(page, offlineFile);
  await open(page, JUJU);
  await drop(page, [JUJU_SOURCES]);
  await expect(page.getByRole("alert")).toContainText("a page that is opened from a file");
  await openDialog(page);
  await choose(page, "Choose a folder", JUJU_SOURCES);
  await expect(caption(page)).toHaveText("plan.json, with sources");
});

test("plans of one name are numbered, and one can be removed", async ({ page }) => {
  await open(page, JUJU);
  for (const plan of [VPC, `${TRIGGERS}/plan.json`]) await dropped(page, [plan], { shift: true });
  await expect(planNames(page)).toHaveText(["plan.json (1)", "plan.json (2)", "plan.json (3)"]);
  await dropped(page, [VPC], { shift: true });
  await expect(toast(page)).toContainText("is open already");
  const shown = await verdict(page).textContent();
  await openDialog(page);
  await untilShown(page, () => page.getByRole("button", { name: "Remove plan.json (1)" }).click());
  await expect(planNames(page)).toHaveCount(2);
  await expect(verdict(page)).toHaveText(shown);
});

test("long unit names stay apart, and a failed unit is marked", async ({ page }) => {
  const unit = (name, lines) =>
    lines.map(
      (line) =>
        `10:00:00.000 STDOUT [live/acme-payments-platform/eu-west-1/${name}/services/checkout-api] tofu: ${line}`,
    );
  const log = [
    ...unit("dev", ["No changes. Your infrastructure matches the configuration."]),
    ...unit("prod", ["Planning failed. OpenTofu encountered an error while generating this plan."]),
  ];
  await open(page, named("run.log", log.join("\n")));
  await expect(planNames(page)).toHaveText([/dev/, /prod.*failed/]);
  const row = page.locator("#list .row", { hasText: "prod" });
  await expect(row.getByRole("img").first()).toHaveAccessibleName("danger");
});

test("a Terragrunt unit takes no other unit's cache, and warns of a stale input", async ({
  page,
}) => {
  const folder = copyOf(`${TERRAGRUNT}/live`, { "run.log": readFileSync(`${TERRAGRUNT}/run.log`) });
  cpSync(`${TERRAGRUNT}/modules/app`, `${folder}/dev/app/.terragrunt-cache/a/b`, {
    recursive: true,
  });
  await dropped(page, [folder]);
  const menu = page.getByLabel("Plan", { exact: true });
  await menu.selectOption({ label: "prod/app" });
  await expect(caption(page)).toHaveText("without sources");
  await menu.selectOption({ label: "dev/app" });
  await expect(caption(page)).toHaveText("with sources");
  await expect(page.locator("#answer")).toContainText("This plan will change once dev/network");
});

test("two plans open on their comparison, whose order can be swapped", async ({ page }) => {
  const planned = (name, actions) => ({
    ...planOf([["thing.a", actions, { id: "1", input: 1 }, { input: 2 }]]),
    name,
  });
  await open(page, [
    planned("after.json", ["update"]),
    planned("before.json", ["delete", "create"]),
  ]);
  await expect(verdict(page)).toHaveText("1 change, nothing destroyed");
  await expect(selected(page)).toHaveText("1 replacement gone");
  await expect(detail(page)).toContainText("The order is a guess");
  await untilShown(page, () => page.getByRole("button", { name: "Swap them" }).click());
  await expect(selected(page)).toHaveText("1 replacement new");
  await expect(detail(page)).not.toContainText("guess");
});

test("plans that are not compared say why, and the user can pair them", async ({ page }) => {
  const planned = (id) => ({
    ...planOf([["thing.a", ["no-op"], { id }, { id }]]),
    name: `${id}.json`,
  });
  await open(page, [planned("dev"), planned("prod")]);
  await expect(page.locator(".notices")).toContainText("are not compared");
  await openDialog(page);
  await untilShown(page, () => page.getByRole("button", { name: "Compare", exact: true }).click());
  await expect(selected(page)).toContainText("if both are of one stack");
});
