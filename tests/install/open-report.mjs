// Fails unless the viewer in the given report starts and shows the review.
import { pathToFileURL } from "node:url";
import { chromium, expect } from "@playwright/test";

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
try {
  const page = await browser.newPage();
  await page.goto(pathToFileURL(process.argv[2]).href);
  await page.waitForFunction(() => performance.getEntriesByName("plan-shown").length > 0);
  await expect(page.locator("#whyplan-summary")).toHaveCount(0);
  await expect(page.locator("body")).toContainText("grafana_litestream_resource");
  console.log(`${process.argv[2]} works`);
} finally {
  await browser.close();
}
