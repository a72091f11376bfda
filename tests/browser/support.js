import { statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { inflateSync } from "node:zlib";
import { test as base, expect } from "@playwright/test";
import * as firefox from "./firefox.js";

export { expect };

export const repository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const example = (path) => repository(`public/examples/${path}`);
export const offlineFile = pathToFileURL(repository("dist/whyplan.html")).href;

export const JUJU = example("juju-cos-upgrade/plan.json");
export const VPC = example("aws-vpc-cascade/plan.json");

const SUB_PATH = "/tools/whyplan/";

async function serve(request, response) {
  const name = request.url.slice(SUB_PATH.length) || "index.html";
  const inSite = request.url.startsWith(SUB_PATH) && !name.includes("/");
  const body = inSite && (await readFile(join(repository("dist"), name)).catch(() => null));
  response.writeHead(body ? 200 : 404, { "content-type": "text/html" });
  response.end(body || "");
}

const inFirefox = (page) => page.context().browser().browserType().name() === "firefox";

/** A blank page that may fail, alike in both browsers. */
export const unwatchedTest = base.extend({
  browser: [
    ({ browser, browserName }, use) =>
      use(browserName === "firefox" ? firefox.adaptBrowser(browser) : browser),
    { scope: "worker" },
  ],

  context: async ({ context, browserName, colorScheme, playwright, launchOptions }, use) => {
    if (browserName !== "firefox" || colorScheme !== "dark") return use(context);
    const dark = await firefox.launchDark(playwright.firefox, launchOptions);
    await use(await dark.newContext());
    await dark.close();
  },

  page: async ({ page, colorScheme }, use) => {
    if (inFirefox(page)) await firefox.adaptPage(page);
    const prefers = (scheme) => matchMedia(`(prefers-color-scheme: ${scheme})`).matches;
    expect(await page.evaluate(prefers, colorScheme), `prefers ${colorScheme}`).toBe(true);
    await use(page);
  },
});

export const test = unwatchedTest.extend({
  /** The URL of the built site, which is always served under a sub-path. */
  site: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright requires the pattern
    async ({}, use) => {
      const server = createServer(serve);
      await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
      await use(`http://127.0.0.1:${server.address().port}${SUB_PATH}`);
      server.close();
      server.closeAllConnections();
    },
    { scope: "worker" },
  ],

  /** Starts on the site. Any error, or any request beyond the page's own files, fails the test. */
  page: async ({ page, site }, use) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => {
      const own = request.url().startsWith(site) || /^(blob|data):/.test(request.url());
      const opened = request.url().startsWith("file:") && request.isNavigationRequest();
      if (!own && !opened) faults.push(`requested ${request.url()}`);
    });
    await visit(page, site);
    await use(page);
    expect(faults).toEqual([]);
  },
});

export async function visit(page, url) {
  await page.goto(url);
  await page.locator("header .brand").waitFor();
}

/** Does `action`, and waits until the page says that the new plan is painted. */
export async function untilShown(page, action) {
  await page.evaluate(() => performance.clearMarks());
  await action();
  await page.waitForFunction(() => performance.getEntriesByName("plan-shown").length > 0);
}

export const open = (page, files) =>
  untilShown(page, () => page.locator("input[type=file]").setInputFiles(files));

export const openExample = (page, name) =>
  untilShown(page, () => page.getByRole("button", { name }).click());

/** Gives files, or one folder, to the picker that `button` opens. */
export async function pick(page, button, files) {
  const opened = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: button }).last().click();
  const chooser = await opened;
  const isFolder = typeof files === "string" && statSync(files).isDirectory();
  await (isFolder && inFirefox(page)
    ? firefox.chooseFolder(chooser, files)
    : chooser.setFiles(files));
}

export const choose = (page, button, files) => untilShown(page, () => pick(page, button, files));

export async function paste(page, text) {
  await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await page.keyboard.press("ControlOrMeta+V");
}

/** Drags files or folders in from the desktop. */
export async function drop(page, files, { shift = false } = {}) {
  const at = { x: 400, y: 400 };
  if (inFirefox(page)) return firefox.drop(page, files, { ...at, shift });
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    const modifiers = shift ? 8 : 0;
    await browser.send("Input.dispatchDragEvent", { type, ...at, data, modifiers });
  }
}

/** Moves fingers together, each along its own list of `{ x, y }`, and lifts them. */
export async function touch(page, fingers) {
  if (inFirefox(page)) return firefox.touch(page, fingers);
  const browser = await page.context().newCDPSession(page);
  const send = (type, touchPoints) =>
    browser.send("Input.dispatchTouchEvent", { type, touchPoints });
  for (const step of fingers[0].keys()) {
    const points = fingers.map((finger, id) => ({ id, ...finger[step] }));
    await send(step === 0 ? "touchStart" : "touchMove", points);
  }
  await send("touchEnd", []);
}

export const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());
export const verdict = (page) => page.locator("#verdict");
export const detail = (page) => page.locator("#detail");
export const selected = (page) => page.locator("#detail h2");
export const node = (page, ending) => page.locator(`#graph [data-address$='${ending}']`);
export const view = (page, name) => page.locator(".views").getByRole("button", { name });

export const unfoldAll = (panel) =>
  panel.evaluate(async (element) => {
    for (let round = 0; round < 3; round++) {
      const isFolded = (it) => it.ariaExpanded === "false" || /^Show \d+ more/.test(it.textContent);
      for (const fold of [...element.querySelectorAll("button")].filter(isFolded)) fold.click();
      await new Promise(requestAnimationFrame);
    }
  });

export const openExport = (page) => page.getByRole("button", { name: "Export" }).click();

/** The JSON in a share link or a report. */
export const unpacked = (text) =>
  inflateSync(Buffer.from(text.match(/[=>]\d+\.(eJ[\w-]+)/)[1], "base64url")).toString();

export async function save(page, button) {
  const started = page.waitForEvent("download");
  await page.getByRole("button", { name: button, exact: true }).click();
  const download = await started;
  const path = test.info().outputPath(download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

export async function copy(page, button) {
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await page.getByRole("button", { name: button }).click();
  // Firefox refuses a read that a write overtakes.
  await expect.poll(() => clipboard(page).catch(() => "")).not.toBe("");
  return clipboard(page);
}

/** A plan file made of `[address, actions, before, after, reason]` rows. */
export function planOf(rows, rest = {}) {
  const resource_changes = rows.map(
    ([address, actions, before = {}, after = {}, action_reason]) => ({
      address,
      action_reason,
      change: {
        actions,
        before,
        after,
        replace_paths: actions.length > 1 && !action_reason ? [["input"]] : [],
      },
    }),
  );
  const plan = JSON.stringify({ format_version: "1.2", resource_changes, ...rest });
  return { name: "plan.json", mimeType: "application/json", buffer: Buffer.from(plan) };
}
