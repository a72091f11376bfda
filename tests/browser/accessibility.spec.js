import AxeBuilder from "@axe-core/playwright";
import { expect, open, openExample, paste, planOf, repository, test, view } from "./support.js";

async function audit(page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect(violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`))).toEqual(
    [],
  );
}

for (const colorScheme of ["light", "dark"]) {
  test.describe(`axe finds nothing in the ${colorScheme} theme`, () => {
    test.use({ colorScheme });

    test("on the empty page, with an error", async ({ page }) => {
      await paste(page, "not a plan");
      await expect(page.getByRole("alert")).not.toBeEmpty();
      await audit(page);
    });

    test("on a plan and its dialogs", async ({ page }) => {
      await openExample(page, "juju-cos-upgrade");
      await audit(page);
      for (const key of ["e", "?", "o"]) {
        await page.keyboard.press(key);
        await expect(page.getByRole("dialog")).toBeVisible();
        await audit(page);
        await page.keyboard.press("Escape");
        await expect(page.getByRole("dialog")).toBeHidden();
      }
    });

    test("on a diff, with an edit and then a change selected", async ({ page }) => {
      await openExample(page, "aws-pull-request");
      await audit(page);
      await page.keyboard.press("d");
      await expect(page.locator("#detail .chain")).toBeVisible();
      await audit(page);
    });

    test("with notices, doubts and an empty view", async ({ page }) => {
      await open(page, repository("tests/cases/aws-deferred-data/plan.txt"));
      await audit(page);
      await open(page, planOf([["thing.a", ["create"], null, { n: 1 }]], { errored: true }));
      await view(page, "Causes").click();
      await audit(page);
    });
  });
}

test("the theme can be switched, and is remembered", async ({ page }) => {
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.keyboard.press("t");
  await page.reload();
  await expect.poll(background).not.toBe(light);
});
