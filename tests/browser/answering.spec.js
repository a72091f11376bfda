// One answer: the certain or the probable cause, with its origin.
import { readFileSync } from "node:fs";
import { detail, expect, node, paste, repository, selected, test, untilShown } from "./support.js";

/** `thing.server` is replaced, probably for `thing.image` and possibly for `thing.zone`. */
const GUESS = readFileSync(repository("tests/command/fixtures/released/v2/guess.txt"), "utf8");

test("a guess reads as probably, with the other candidates folded", async ({ page }) => {
  await untilShown(page, () => paste(page, GUESS));
  await expect(page.getByText("would settle it")).toHaveCount(1);
  await expect(page.locator(".root-cause")).toHaveText([/thing\.image.*probably/]);
  await expect(detail(page).locator(".step .who")).toHaveText([/image.*probably/, /server/]);
  await expect(detail(page)).not.toContainText("zone");
  await detail(page).getByRole("button", { name: "1 other candidate" }).click();
  await expect(detail(page).locator(".guesses .who")).toHaveText([/zone.*possible/]);
});

test("a candidate is drawn only while it is on the selection's chain", async ({ page }) => {
  await untilShown(page, () => paste(page, GUESS));
  await node(page, "thing.zone").click();
  await expect(selected(page)).toHaveText("thing.zone");
  await node(page, "thing.server").click();
  await page.keyboard.press("u");
  await expect(selected(page)).toHaveText("thing.image");
  await expect(node(page, "thing.zone")).toHaveCount(0);
  await expect(page.locator("#graph .edge")).toHaveClass([/probable/]);
});

test("an origin leads to its changes, and a change to its origin", async ({ page }) => {
  await untilShown(page, () => paste(page, GUESS));
  await expect(detail(page).locator("h3").first()).toHaveText("Origin");
  await page.locator("#list .row", { hasText: "var.image" }).click();
  await expect(page).toHaveURL(/select=origin%3A2$/);
  await expect(detail(page)).toContainText("main.tf:3");
  await expect(detail(page).locator("h3")).toHaveText(["Causes", "Probably causes"]);
  await detail(page).getByRole("button", { name: "thing.server" }).click();
  await detail(page).getByRole("button", { name: "Updates 1; probably replaces 1." }).click();
  await expect(selected(page)).toHaveText("var.image changes.");
});
