// Reports and links of earlier releases, in today's page.
import { readFileSync } from "node:fs";
import {
  copy,
  detail,
  drop,
  expect,
  JUJU,
  open,
  openExport,
  paste,
  repository,
  selected,
  test,
  unfoldAll,
  unpacked,
  untilShown,
  verdict,
  visit,
} from "./support.js";

const released = (name) => repository(`tests/command/fixtures/released/v1/${name}`);
const fragment = (name) => readFileSync(released(`${name}.txt`), "utf8").trim();

const LINKS = [
  "aws-deferred-data-text",
  "aws-drift",
  "comparison",
  "errored",
  "juju-cos-upgrade",
  "no-values",
];

/** The words and code of a stored sentence. The page may shorten the addresses between them. */
const parts = (sentence) => sentence.flatMap((span) => span.words ?? span.code ?? []);

/** For each selection in a stored plan, texts that its details must have. */
function* expectations(plan) {
  for (const instance of plan.instances.filter(({ action }) => action === "replace")) {
    const reasons = instance.reasons.flatMap((at) => parts(plan.reasons[at].text));
    const changes = instance.diff.filter((line) => line.content.change);
    const diff = changes.flatMap(({ key, content }) => [key, content.change.after]);
    yield [instance.address, [...reasons, ...diff]];
  }
  for (const [at, { title, evidence, fixes }] of plan.findings.entries()) {
    const sentences = [title, ...evidence, ...fixes.map((fix) => fix.advice)];
    yield [`finding:${at + 1}`, sentences.flatMap(parts)];
  }
  for (const [at, { summary }] of plan.problems.entries()) yield [`problem:${at + 1}`, [summary]];
}

async function expectDetails(page, link, select, texts) {
  await page.goto(`${link}&select=${encodeURIComponent(select)}`);
  const missing = async () => {
    await unfoldAll(detail(page));
    const shown = await detail(page).textContent();
    return texts.filter((text) => !shown.includes(text.trim()));
  };
  await expect.poll(missing, select).toEqual([]);
}

for (const name of LINKS) {
  test(`the released link ${name} opens whole`, async ({ page, site }) => {
    const link = `${site}#${fragment(name)}`;
    const stored = JSON.parse(unpacked(link));
    await page.goto("about:blank");
    await visit(page, link);
    for (const [at, plan] of stored.plans.entries()) {
      const all = [...expectations(plan)];
      expect(all.length).toBeGreaterThan(0);
      for (const [select, texts] of all) {
        await expectDetails(page, `${link}&plan=${at + 1}`, select, texts);
      }
      await expect(verdict(page)).toContainText(plan.verdict);
      await expect(page.locator("#graph .node").first()).toBeVisible();
    }
    for (const [at, comparison] of stored.comparisons.entries()) {
      const texts = [comparison.verdict, comparison.replacements[0].address];
      await expectDetails(page, link, `comparison:${at + 1}`, texts);
    }
    await openExport(page);
    const again = JSON.parse(unpacked(await copy(page, "Copy link")));
    expect(again).toMatchObject({ ...stored, format_version: again.format_version });
  });
}

test("a dropped report and a pasted link open as input", async ({ page }) => {
  await untilShown(page, () => drop(page, [released("report.html")]));
  await expect(page.locator("#list")).toContainText("Comparisons");
  const link = `https://example.com/#${fragment("aws-drift")}&select=finding%3A1`;
  await untilShown(page, () => paste(page, link));
  await expect(verdict(page)).toContainText("7 replacements from 4 changes");
  await expect(page).toHaveURL(/select=finding%3A1$/);
});

test("a review of a later release is named as such, and the open plan stays", async ({ page }) => {
  await open(page, JUJU);
  const address = await selected(page).textContent();
  await paste(page, `https://example.com/#${fragment("errored").replace("=1.", "=99.")}`);
  await expect(page.getByRole("alert")).toContainText("made by a later version");
  await expect(selected(page)).toHaveText(address);
});

test("a stored review is not exported with values against the choice", async ({ page }) => {
  await untilShown(page, () => paste(page, fragment("aws-drift")));
  await openExport(page);
  await page.getByLabel("Leave out all values").check();
  await page.getByRole("button", { name: "Copy Markdown" }).click();
  await expect(page.getByRole("dialog").locator(".refused")).toContainText("values");
});
