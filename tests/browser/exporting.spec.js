import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import {
  copy,
  detail,
  expect,
  JUJU,
  node,
  offlineFile,
  open,
  openExport,
  planOf,
  repository,
  save,
  selected,
  test,
  unfoldAll,
  unpacked,
  VPC,
  verdict,
  view,
  visit,
} from "./support.js";

for (const where of ["the site", "the offline file"]) {
  test(`a report saved from ${where} opens from a file`, async ({ page }) => {
    if (where === "the offline file") await visit(page, offlineFile);
    await open(page, JUJU);
    await openExport(page);
    await visit(page, pathToFileURL(await save(page, "Save report")).href);
    await node(page, "app_replace_trigger").click();
    await expect(detail(page)).toContainText("grafana_litestream_resource");
  });
}

async function visitReport(page, ...options) {
  const report = test.info().outputPath("report.html");
  const command = process.env.WHYPLAN ?? repository("target/release/whyplan");
  execFileSync(command, [VPC, ...options, "-o", report]);
  await visit(page, pathToFileURL(report).href);
}

test("a report from the command opens from a file", async ({ page }) => {
  await visitReport(page);
  await expect(node(page, "aws_vpc.this")).toBeVisible();
});

test("a report shows what is accepted, with its reason", async ({ page }) => {
  await visitReport(page, "--accept", "outage:* # in the <b>nightly</b> window");
  await page.locator("#list .row", { hasText: "Outage, accepted" }).first().click();
  await expect(detail(page).locator(".accepted")).toContainText("in the <b>nightly</b> window");
  await detail(page).locator(".row").first().click();
  await expect(detail(page).locator(".card.note .accepted")).toContainText("nightly");
  await expect(detail(page).locator(".card.warning")).toHaveCount(0);
});

test("a share link opens the review where its sender was", async ({ page }) => {
  await open(page, VPC);
  await node(page, "aws_instance.cache").click();
  await openExport(page);
  await expect(page.getByRole("dialog")).toContainText("Whoever has this link can read the review");
  const link = await copy(page, "Copy link");
  await page.goto("about:blank");
  await visit(page, link);
  await expect(verdict(page)).toContainText("39 replacements");
  await expect(selected(page)).toContainText("aws_instance.cache");
  await visit(page, link.slice(0, 500));
  await expect(page.getByRole("alert")).toContainText("cut short");
});

test("the graph is saved as SVG and as PNG", async ({ page }) => {
  await open(page, JUJU);
  await openExport(page);
  const svg = readFileSync(await save(page, "SVG"), "utf8");
  const png = readFileSync(await save(page, "PNG"));
  expect(svg).toContain("app_replace_trigger");
  expect(png.readUInt32BE(16)).toBe(2 * Number(svg.match(/width="(\d+)"/)[1]));
});

test("values stay out of every export until the choice is changed", async ({ page }) => {
  const choice = page.getByLabel("Leave out all values");
  const exports = async () => [
    await copy(page, "Copy Markdown"),
    unpacked(await copy(page, "Copy link")),
    unpacked(readFileSync(await save(page, "Save report"), "utf8")),
  ];
  const reopenings = [
    () => page.keyboard.press("Escape"),
    () => page.reload().then(() => open(page, VPC)),
  ];
  await open(page, VPC);
  await openExport(page);
  await expect(page.getByRole("dialog")).toContainText("a password under a harmless name is shown");
  await choice.check();
  for (const reopen of reopenings) {
    await reopen();
    await openExport(page);
    await expect(choice).toBeChecked();
    for (const text of await exports()) {
      expect(text).toContain("cidr_block");
      expect(text).not.toContain("10.40.");
    }
    expect(readFileSync(await save(page, "SVG"), "utf8")).not.toContain("10.40.");
  }
  await choice.uncheck();
  for (const text of await exports()) expect(text).toContain("10.40.0.0/16");
});

test("no secret reaches the page or its exports", async ({ page }) => {
  const folder = repository("tests/cases/aws-secrets");
  const { secrets } = JSON.parse(readFileSync(`${folder}/expect.json`, "utf8"));
  await open(
    page,
    ["plan.json", "src/main.tf", "src/variables.tf", "src/outputs.tf"].map(
      (name) => `${folder}/${name}`,
    ),
  );
  await view(page, "Everything").click();
  let seen = await page.content();
  for (const row of await page.locator("#list .row").all()) {
    await row.click();
    await unfoldAll(detail(page));
    seen += await detail(page).textContent();
  }
  await openExport(page);
  seen += (await copy(page, "Copy Markdown")) + unpacked(await copy(page, "Copy link"));
  expect(seen).toContain("random_password");
  expect(secrets.filter((secret) => seen.includes(secret))).toEqual([]);
});

test("markup in keys and values stays text in the page, the picture and the report", async ({
  page,
}) => {
  const hostile = "</script></title><b id=planted onmouseover=alert(1)>'&amp;";
  const address = `module.m["${hostile}"].thing.a["${hostile}"]`;
  const check = async () => {
    await expect(selected(page)).toHaveText(address);
    await expect(detail(page).locator(".diff")).toContainText(hostile);
    await expect(page.locator("#graph .node")).toHaveAttribute("data-address", address);
    await expect(page.locator("#planted")).toHaveCount(0);
  };
  await open(
    page,
    planOf([[address, ["delete", "create"], { input: "a" }, { input: hostile, [hostile]: 1 }]]),
  );
  await check();
  await openExport(page);
  const svg = readFileSync(await save(page, "SVG"), "utf8");
  const strays = (text) =>
    new DOMParser().parseFromString(text, "image/svg+xml").querySelectorAll("parsererror, b")
      .length;
  expect(await page.evaluate(strays, svg)).toBe(0);
  await visit(page, pathToFileURL(await save(page, "Save report")).href);
  await check();
});

test("the site and the offline file forbid connections to other origins", async ({ page }) => {
  const policy = () =>
    page.locator("meta[http-equiv=Content-Security-Policy]").getAttribute("content");
  expect(await policy()).toMatch(/^default-src 'none';.* connect-src 'none';/);
  await visit(page, offlineFile);
  expect(await policy()).toMatch(/^default-src 'none';.* connect-src 'none';/);
});
