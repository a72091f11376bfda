// Opens plans in Chromium, each in a fresh page, and times that from inside the page.
import { pathToFileURL } from "node:url";

/** @typedef {import("@playwright/test").Browser} Browser */
/** @typedef {import("@playwright/test").Page} Page */
/** @typedef {import("./table.mjs").Cost} Cost */

const PICKER = "input[type=file]:not([webkitdirectory])";

/** Nobody gives a plan sooner after opening the page. */
const USER_MILLISECONDS = 2000;
/** `wasm_bindgen` is a global of the page's script, and gives the exports once it has started. */
const HEAP_BYTES = "wasm_bindgen.initSync().memory.buffer.byteLength";

/** Runs in the page, before the page's own script. */
function installProbes() {
  addEventListener("change", () => performance.mark("given"), true);
}

/**
 * @template T
 * @param {Browser} browser
 * @param {(page: Page) => Promise<T>} use
 */
export async function inFreshPage(browser, use) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(120_000);
  try {
    await page.addInitScript(installProbes);
    return await use(page);
  } finally {
    await page.close();
  }
}

/**
 * The time from giving the file to `plan-shown`, and the wasm heaps of the page and its worker,
 * which never shrink.
 * @param {Page} page
 * @param {string} app
 * @param {string} file
 * @returns {Promise<Cost>}
 */
export async function openPlan(page, app, file) {
  await page.goto(pathToFileURL(app).href);
  await page.locator("header .brand").waitFor();
  await page.waitForTimeout(USER_MILLISECONDS);
  await page.locator(PICKER).first().setInputFiles(file);
  const isShown = () => performance.getEntriesByName("plan-shown").length > 0;
  await page.waitForFunction(isShown, undefined, { polling: 200 });
  const ms = await page.evaluate(() => performance.measure("", "given", "plan-shown").duration);
  const heaps = [page.evaluate(HEAP_BYTES), ...page.workers().map((it) => it.evaluate(HEAP_BYTES))];
  return { ms, bytes: (await Promise.all(heaps)).map(Number).reduce((a, b) => a + b) };
}

/**
 * What the browser itself takes to read and parse the file.
 * @param {Page} page
 * @param {string} file
 * @returns {Promise<Cost>}
 */
export async function parseJson(page, file) {
  await page.setContent('<input type="file">');
  await page.waitForTimeout(USER_MILLISECONDS);
  await page.locator(PICKER).setInputFiles(file);
  return page.locator(PICKER).evaluate(async (/** @type {HTMLInputElement} */ picker) => {
    const [given] = picker.files ?? [];
    const start = performance.now();
    JSON.parse(await given.text());
    return { ms: performance.now() - start, bytes: given.size };
  });
}
