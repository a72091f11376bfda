// Opens plans in Chromium, each in a fresh page, and times that from inside the page.
import { pathToFileURL } from "node:url";

/** @typedef {import("@playwright/test").Browser} Browser */
/** @typedef {import("@playwright/test").Page} Page */
/** @typedef {import("./table.mjs").Cost} Cost */
/** @typedef {{ givenAt: number, memory: WebAssembly.Memory }} Probes */

const PICKER = "input[type=file]:not([webkitdirectory])";

/** Runs in the page, before the page's own scripts. */
function installProbes() {
  addEventListener("change", () => Object.assign(window, { givenAt: performance.now() }), true);
  for (const name of /** @type {const} */ (["instantiate", "instantiateStreaming"])) {
    /** @type {Function} */
    const original = WebAssembly[name];
    /** @param {unknown[]} parts */
    const spy = async (...parts) => {
      const made = await original(...parts);
      Object.assign(window, { memory: (made.instance ?? made).exports.memory });
      return made;
    };
    Object.assign(WebAssembly, { [name]: spy });
  }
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
 * The time from giving the file to `plan-shown`, and the size of the wasm heap, which never shrinks.
 * @param {Page} page
 * @param {string} app
 * @param {string} file
 * @returns {Promise<Cost>}
 */
export async function openPlan(page, app, file) {
  await page.goto(pathToFileURL(app).href);
  await page.locator(PICKER).first().setInputFiles(file);
  const isShown = () => performance.getEntriesByName("plan-shown").length > 0;
  await page.waitForFunction(isShown, undefined, { polling: 200 });
  return page.evaluate(() => {
    const { givenAt, memory } = /** @type {Probes} */ (/** @type {unknown} */ (window));
    const [shown] = performance.getEntriesByName("plan-shown");
    return { ms: shown.startTime - givenAt, bytes: memory.buffer.byteLength };
  });
}

/**
 * What the browser itself takes to read and parse the file.
 * @param {Page} page
 * @param {string} file
 * @returns {Promise<Cost>}
 */
export async function parseJson(page, file) {
  await page.setContent('<input type="file">');
  await page.locator(PICKER).setInputFiles(file);
  return page.locator(PICKER).evaluate(async (/** @type {HTMLInputElement} */ picker) => {
    const [given] = picker.files ?? [];
    const start = performance.now();
    JSON.parse(await given.text());
    return { ms: performance.now() - start, bytes: given.size };
  });
}
