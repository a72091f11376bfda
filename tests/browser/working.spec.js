// Loading, and the workers: what happens while whyplan is busy, and when it cannot finish.
import { copyFileSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { button, file, find } from "./scenes.js";
import {
  choose,
  detail,
  drop,
  example,
  expect,
  JUJU,
  offlineFile,
  open,
  paste,
  planOf,
  repository,
  unwatchedTest as test,
  untilShown,
  VPC,
  verdict,
  visit,
} from "./support.js";

const SOURCES = example("aws-vpc-cascade/src");
const PAGE = () => readFileSync(repository("dist/index.html"), "utf8");

const give = (page, files) => page.locator("input[type=file]").setInputFiles(files);
const caption = (page) => page.locator(".caption");

/** Opens the offline file, whose workers each run `sabotage` as well. */
async function visitWith(page, sabotage) {
  await page.addInitScript((code) => {
    window.Blob = class extends Blob {
      constructor(parts, options) {
        super(options?.type === "text/javascript" ? [...parts, code] : parts, options);
      }
    };
  }, `;(${sabotage})();`);
  await visit(page, offlineFile);
}

function neverFinish() {
  addEventListener("message", ({ data }) => {
    while (data[1]?.[0]?.name === "endless.json");
  });
}

async function addSources(page) {
  await button(page, "Open").click();
  await choose(page, "Add a folder", SOURCES);
}

/** Runs `use` with the URL of a server that answers as `respond` does. */
async function served(respond, use) {
  const server = createServer(respond);
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  try {
    await use(`http://127.0.0.1:${server.address().port}/`);
  } finally {
    server.close();
    server.closeAllConnections();
  }
}

test("the page works on during an analysis, and cancelling it loses nothing", async ({ page }) => {
  await visitWith(page, neverFinish);
  await open(page, VPC);
  await give(page, file("endless.json", "{}"));
  await expect(page.locator(".progress")).toBeVisible();
  await find(page, "aws_instance.cache");
  await button(page, "Cancel").click();
  await expect(page.locator(".progress")).toBeHidden();
  await addSources(page);
  await expect(caption(page)).toContainText("with sources");
  await expect(verdict(page)).toContainText("39 replacements");
});

test("a plan that has changed on disk is not taken for the one that was open", async ({ page }) => {
  const path = test.info().outputPath("plan.json");
  copyFileSync(VPC, path);
  await visitWith(page, neverFinish);
  await open(page, path);
  await give(page, file("endless.json", "{}"));
  await expect(page.locator(".progress")).toBeVisible();
  await page.keyboard.press("Escape");
  copyFileSync(JUJU, path);
  await give(page, `${SOURCES}/main.tf`);
  await expect(page.locator(".input-error")).toBeVisible();
  await expect(verdict(page)).toContainText("39 replacements");
  await open(page, path);
  await expect(verdict(page)).not.toContainText("39 replacements");
});

test("a plan that exhausts memory costs only itself", async ({ page }) => {
  // Takes all but 32 MB of the 4 GB. Pages that are never touched cost nothing.
  await visitWith(page, () => {
    const take = ({ memory }) => memory.grow(65_536 - 512 - memory.grow(0));
    addEventListener("message", () => take(wasm_bindgen.initSync()), { once: true });
  });
  await open(page, VPC);
  await give(page, planOf([], { planned_values: "x".repeat(40 << 20) }));
  await expect(page.locator(".input-error")).toContainText("more memory");
  await expect(page.locator(".failure, .progress")).toHaveCount(0);
  await addSources(page);
  await expect(caption(page)).toContainText("with sources");
});

test("running out of the page's own memory is announced", async ({ page }) => {
  await visit(page, offlineFile);
  await page.evaluate(`{
    const { memory } = wasm_bindgen.initSync();
    memory.grow(65_536 - memory.grow(0));
  }`);
  const rows = Array.from({ length: 20_000 }, (_, n) => [`thing.n${n}`, ["create"]]);
  await give(page, planOf(rows));
  await expect(page.locator(".failure")).toContainText("more memory");
});

test("a host that forbids workers still shows plans", ({ page }) => {
  const headers = { "content-type": "text/html", "content-security-policy": "worker-src 'none'" };
  return served(
    (_, response) => response.writeHead(200, headers).end(PAGE()),
    async (url) => {
      await visit(page, url);
      await open(page, VPC);
      await expect(verdict(page)).toContainText("39 replacements");
    },
  );
});

const EARLY_WAYS = {
  paste: (page) => paste(page, readFileSync(VPC, "utf8")),
  drop: (page) => drop(page, [VPC]),
  "script's file": (page) => give(page, VPC),
};

for (const [way, use] of Object.entries(EARLY_WAYS)) {
  test(`the page takes a ${way} before its wasm has arrived`, ({ page }) => {
    const [start, wasm] = PAGE().split(/(?<=id="whyplan-wasm">)/);
    let held;
    const respond = (_, response) => {
      held ??= response;
      response.writeHead(200, { "content-type": "text/html" }).write(start);
    };
    return served(respond, async (url) => {
      await page.goto(url, { waitUntil: "commit" });
      await expect(page.getByText("You can give the plan already")).toBeVisible();
      await use(page);
      await untilShown(page, () => held.end(wasm));
      await expect(verdict(page)).toContainText("39 replacements");
    });
  });
}

test.describe("a worker's small stack holds", () => {
  test.beforeEach(({ page }) => visit(page, offlineFile));

  const replaced = (name, before, after, after_unknown = {}) => ({
    address: `thing.${name}`,
    action_reason: "replace_because_cannot_update",
    change: {
      actions: ["delete", "create"],
      before,
      after,
      after_unknown,
      replace_paths: [["input"]],
    },
  });
  const block = (name, input) => ({
    address: `thing.${name}`,
    mode: "managed",
    type: "thing",
    name,
    expressions: { input },
  });
  const plan = (resource_changes, resources) =>
    planOf([], { resource_changes, configuration: { root_module: { resources } } });

  test("a chain of 5,000 replacements", async ({ page }) => {
    const changes = [replaced("n0", { id: "id-0", input: "old" }, { input: "new" }, { id: true })];
    const blocks = [block("n0", { constant_value: "new" })];
    for (let n = 1; n < 5000; n++) {
      const before = { id: `id-${n}`, input: `id-${n - 1}` };
      changes.push(replaced(`n${n}`, before, {}, { id: true, input: true }));
      blocks.push(block(`n${n}`, { references: [`thing.n${n - 1}.id`, `thing.n${n - 1}`] }));
    }
    await open(page, plan(changes, blocks));
    await find(page, "thing.n4999");
    await expect(detail(page)).toContainText("thing.n0");
  });

  test("the deepest values, and refuses deeper ones", async ({ page }) => {
    const nested = (depth, text) => JSON.parse(`${"[".repeat(depth)}"${text}"${"]".repeat(depth)}`);
    const deep = (depth) =>
      replaced("a", { input: nested(depth, "x") }, { input: nested(depth, "y") });
    await open(page, plan([deep(120)], []));
    await expect(verdict(page)).toContainText("1 replacement");
    await give(page, plan([deep(1000)], []));
    await expect(page.locator(".input-error")).toContainText("127");
  });

  test("the deepest expressions, through the longest chain of locals", async ({ page }) => {
    const wrapped = (inner) => `${"lower(".repeat(35)}${inner}${")".repeat(35)}`;
    const locals = Array.from({ length: 300 }, (_, n) => `l${n + 1} = ${wrapped(`local.l${n}`)}`);
    const source = `locals {\nl0 = "new"\n${locals.join("\n")}\n}
      resource "thing" "a" {\n input = local.l300\n}\n`;
    const change = replaced("a", { input: "old" }, { input: "new" });
    const blocks = [block("a", { references: ["local.l300"] })];
    await open(page, [plan([change], blocks), file("main.tf", source)]);
    await expect(caption(page)).toContainText("with sources");
  });
});

test("a link that is edited while its review is being opened wins", async ({ page }) => {
  await page.addInitScript(() => {
    window.Worker = class extends Worker {
      constructor(url) {
        super(url);
        location.hash = "example=aws-vpc-cascade&select=module.data.aws_instance.cache";
      }
    };
  });
  await visit(page, `${offlineFile}#example=aws-vpc-cascade`);
  await expect(page.locator("#detail h2")).toContainText("aws_instance.cache");
});
