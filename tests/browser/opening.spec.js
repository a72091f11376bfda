import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { large } from "./scenes.js";
import {
  choose,
  detail,
  drop,
  example,
  expect,
  JUJU,
  node,
  offlineFile,
  open,
  openExample,
  paste,
  planOf,
  selected,
  test,
  unfoldAll,
  untilShown,
  VPC,
  verdict,
  visit,
} from "./support.js";

const WAYS_IN = {
  pasting: (page) => paste(page, readFileSync(JUJU, "utf8")),
  dropping: (page) => drop(page, [JUJU]),
  picking: (page) => choose(page, "Choose files", JUJU),
  "the example": (page) => openExample(page, "juju-cos-upgrade"),
};

for (const where of ["served", "from a file"]) {
  for (const [way, give] of Object.entries(WAYS_IN)) {
    test(`${where}, ${way} traces Grafana's replacement to its root`, async ({ page }) => {
      if (where === "from a file") await visit(page, offlineFile);
      await untilShown(page, () => give(page));
      await expect(selected(page)).toHaveText(/juju_application\.grafana$/);
      await expect(detail(page).locator(".chain .who").first()).toContainText(
        "litestream_resource",
      );
      await expect(detail(page).locator(".chain .who").nth(1)).toContainText("app_replace_trigger");
      await expect(node(page, "juju_application.grafana")).toHaveAccessibleName(
        /From \S+app_replace_trigger: replace_triggered_by/,
      );
      await expect(node(page, "app_replace_trigger")).toHaveAccessibleName(
        /From \S+litestream_resource/,
      );
    });
  }
}

test("a dropped folder gives files and lines", async ({ page }) => {
  await untilShown(page, () => drop(page, [example("juju-cos-upgrade")]));
  await expect(detail(page)).toContainText("upgrades.tf:");
});

test("sources added to an open plan settle its doubts", async ({ page }) => {
  const folder = test.info().outputPath("sources");
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    `${folder}/main.tf`,
    `
    resource "thing" "a" { input = 2 }
    resource "thing" "b" { input = 2 }
    resource "thing" "c" {
      lifecycle { replace_triggered_by = [thing.b] }
    }`,
  );
  const edited = (address) => [address, ["update"], { input: 1 }, { input: 2 }];
  await open(
    page,
    planOf([
      edited("thing.a"),
      edited("thing.b"),
      ["thing.c", ["delete", "create"], {}, {}, "replace_by_triggers"],
    ]),
  );
  await choose(page, "Add the folder", folder);
  await expect(detail(page).locator(".who").first()).toContainText("thing.b");
  await expect(detail(page)).toContainText("main.tf:5");
  await expect(page.getByRole("button", { name: "Add the folder" })).toBeHidden();
});

test("the templates in a folder are read, and tell what is secret", async ({ page }) => {
  const folder = test.info().outputPath("sources");
  mkdirSync(`${folder}/templates`, { recursive: true });
  const change = {
    actions: ["delete", "create"],
    before: { v: "a" },
    after: { v: "b" },
    replace_paths: [["v"]],
  };
  const plan = { format_version: "1.2", resource_changes: [{ address: "thing.a", change }] };
  writeFileSync(`${folder}/plan.json`, JSON.stringify(plan));
  writeFileSync(`${folder}/templates/run.tpl`, `password = \${one}\nuser = \${two}\n`);
  writeFileSync(
    `${folder}/main.tf`,
    `resource "thing" "a" {
      v = bcrypt(templatefile("templates/run.tpl", { one = "tulip", two = "daisy" }))
    }`,
  );
  await untilShown(page, () => drop(page, [folder]));
  await unfoldAll(detail(page));
  await expect(detail(page)).toContainText('one = "…", two = "daisy"');
});

test("a bad file is named, and the open plan stays", async ({ page }) => {
  await open(page, JUJU);
  await paste(
    page,
    '{"version": 4, "terraform_version": "1.9.0", "lineage": "x", "serial": 1, "resources": []}',
  );
  await expect(page.getByRole("alert")).toContainText(/state/);
  await expect(verdict(page)).toContainText("6 replacements");
  await node(page, "juju_offer.grafana_dashboards").click();
  await expect(selected(page)).toContainText("juju_offer");
});

test("a new plan takes the place of the old", async ({ page }) => {
  await open(page, VPC);
  await open(page, planOf([["thing.only", ["create"]]]));
  await expect(selected(page)).toHaveText("thing.only");
  await expect(page.locator("#graph .node")).toHaveCount(1);
});

test("a plan without changes says so", async ({ page }) => {
  await open(page, planOf([["thing.same", ["no-op"]]]));
  await expect(verdict(page)).toHaveText(/no changes/i);
  await expect(node(page, "thing.same")).toBeVisible();
});

test("an errored plan says so first", async ({ page }) => {
  await open(page, planOf([], { errored: true }));
  await expect(page.locator(".banner.failed")).toContainText("Planning failed");
});

test("several plans can be switched between, and Back returns", async ({ page }) => {
  const named = (name, path) => ({
    name,
    mimeType: "application/json",
    buffer: readFileSync(path),
  });
  await open(page, [named("cos.json", JUJU), named("vpc.json", VPC)]);
  const first = await verdict(page).textContent();
  await page.locator("#list .row[aria-current=false]", { hasText: ".json" }).click();
  await expect(verdict(page)).not.toHaveText(first);
  await page.goBack();
  await expect(verdict(page)).toHaveText(first);
});

test("a second plan of the stack is compared with the first", async ({ page }) => {
  const rows = (actions) => [
    ["thing.a", actions, { input: 1 }, { input: 2 }],
    ["thing.b", ["update"], { n: 1 }, { n: 2 }],
  ];
  await open(page, planOf(rows(["delete", "create"])));
  await page.getByRole("button", { name: "Open", exact: true }).click();
  await choose(page, "Add files", { ...planOf(rows(["update"])), name: "fixed.json" });
  await expect(detail(page)).toContainText("1 replacement gone");
  await expect(detail(page)).toContainText("thing.a");
});

test("a plan dropped with Shift joins the one that is open", async ({ page }) => {
  await open(page, JUJU);
  await untilShown(page, () => drop(page, [VPC], { shift: true }));
  await expect(page.locator("#list .row", { hasText: "plan.json" })).toHaveCount(2);
});

test("a large plan shows its progress", async ({ page }) => {
  const stages = new Set();
  await page.exposeFunction("seen", (stage) => stages.add(stage));
  await page.evaluate(() => {
    const look = () => window.seen(document.querySelector(".stage-name")?.textContent);
    const all = { subtree: true, childList: true, characterData: true };
    new MutationObserver(look).observe(document.body, all);
  });
  await open(page, large("stacks", 2000));
  expect([...stages]).toEqual(expect.arrayContaining(["Reading the plan…", "Tracing causes…"]));
  await expect(page.locator(".progress")).toBeHidden();
});
