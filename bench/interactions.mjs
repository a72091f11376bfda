// Uses an open plan as a reviewer would, and times the page's answers.

/** @typedef {import("./page.mjs").Page} Page */
/** @typedef {import("@playwright/test").Locator} Locator */

/** A closed module or group, or the handle that unfolds a resource's instances. */
const CLOSED = '#graph .node[aria-label*="closed"], #graph [data-toggle]';

/** @type {(page: Page, name: string) => Locator} */
const button = (page, name) => page.getByRole("button", { name, exact: true });

/**
 * From a click, or from typing `text`, until the page has painted its next frame.
 * @param {Locator} control
 * @param {string} [text]
 */
function reaction(control, text) {
  return control.evaluate(async (element, text) => {
    const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    await painted();
    let hasChanged = false;
    const watcher = new MutationObserver(() => (hasChanged = true));
    watcher.observe(document.body, { subtree: true, childList: true });
    const start = performance.now();
    if (text === undefined) element.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    else
      Object.assign(element, { value: text }).dispatchEvent(new Event("input", { bubbles: true }));
    await painted();
    watcher.disconnect();
    if (!hasChanged) throw new Error(`Nothing came of using ${element.outerHTML.slice(0, 200)}`);
    return performance.now() - start;
  }, text);
}

/**
 * The slowest answer to each kind of action. It leaves the page in the Everything view.
 * @param {Page} page
 */
export async function reactionTimes(page) {
  /** @type {Map<string, number>} */
  const slowest = new Map();
  /** @type {(kind: string, control: Locator, text?: string) => Promise<void>} */
  const time = async (kind, control, text) => {
    slowest.set(kind, Math.max(slowest.get(kind) ?? 0, await reaction(control, text)));
  };
  for (const text of ["a", "aws 12"]) await time("Search", page.locator("#search"), text);
  for (const row of [1, 2]) await time("Select", page.locator("#list .row").nth(row));
  await time("Search", page.locator("#search"), "");
  for (const view of ["Changes", "Causes", "Everything"])
    await time("Switch view", button(page, view));
  for (const _ of ["on", "off"]) await time("Filter", page.locator(".chip").first());
  await button(page, "Close all modules").click();
  await time("Expand", page.locator(CLOSED).first());
  return slowest;
}

/**
 * How long each frame took in which the picture moved, with every module open.
 * @param {Page} page
 */
export async function frameTimes(page) {
  await button(page, "Open all modules").click();
  const [x, y] = [700, 450];
  await page.mouse.move(x, y);
  const pan = await framesDuring(page, async () => {
    await page.mouse.down();
    for (const [right, down] of [
      [-600, -400],
      [600, -400],
      [600, 400],
      [0, 0],
    ]) {
      await page.mouse.move(x + right, y + down, { steps: 40 });
    }
    await page.mouse.up();
  });
  const zoom = await framesDuring(page, async () => {
    await page.keyboard.down("Control");
    for (const turn of [15, -15, -15, 15]) {
      for (let step = 0; step < 30; step++) await page.mouse.wheel(0, turn);
    }
    await page.keyboard.up("Control");
  });
  return new Map([
    ["Pan", pan],
    ["Zoom", zoom],
  ]);
}

/**
 * @param {Page} page
 * @param {() => Promise<void>} gesture
 */
async function framesDuring(page, gesture) {
  const recording = await page.locator("#graph .world").evaluateHandle((world) => {
    const state = { times: /** @type {number[]} */ ([]), isOver: false };
    let last = { pose: world.getAttribute("style"), hadMoved: false, at: 0 };
    /** @param {number} at */
    const onFrame = (at) => {
      const pose = world.getAttribute("style");
      // A move is drawn after this callback, so its cost shows in the gap before the next.
      if (last.hadMoved) state.times.push(at - last.at);
      last = { pose, hadMoved: pose !== last.pose, at };
      if (!state.isOver) requestAnimationFrame(onFrame);
    };
    requestAnimationFrame(onFrame);
    return state;
  });
  await gesture();
  const times = await recording.evaluate((state) => Object.assign(state, { isOver: true }).times);
  if (times.length < 20) throw new Error("The picture did not follow the gesture.");
  return times;
}
