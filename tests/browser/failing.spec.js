import { chromium, expect, test } from "@playwright/test";
import { offlineFile, planOf, visit } from "./support.js";

test("running out of memory is announced", async ({ launchOptions }) => {
  const sixteenMegabytes = "--js-flags=--wasm-max-mem-pages=256";
  const browser = await chromium.launch({ ...launchOptions, args: [sixteenMegabytes] });
  const page = await browser.newPage();
  await visit(page, offlineFile);
  const large = planOf([], { planned_values: "x".repeat(20 << 20) });
  await page.locator("input[type=file]").setInputFiles(large);
  await expect(page.locator(".failure")).toContainText("more memory");
  await expect(page.locator(".progress")).toBeHidden();
  await browser.close();
});
