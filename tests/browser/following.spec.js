// The graph and the list follow the selection, the search and the filter.
import { SHAPES } from "../../bench/shapes.mjs";
import { button, drawn, expectView, find, heading, LAPTOP, large, row } from "./scenes.js";
import {
  expect,
  JUJU,
  node,
  open,
  openExample,
  planOf,
  selected,
  test,
  VPC,
  view,
} from "./support.js";

test.use(LAPTOP);

const chosenNode = (page) => page.locator("#graph [aria-selected=true]");
const chosenRow = (page) => page.locator("#list .row[aria-current=true]");
const updates = (page) => page.getByRole("button", { name: "6 update" });

test("Open all modules opens dozens of stacks, and the selection keeps its node", async ({
  page,
}) => {
  await open(page, large("stacks", 3500));
  await view(page, "Everything").click();
  await find(page, "module.stack_41.module.network.aws_vpc.this");
  await button(page, "Open all modules").click();
  await expect(chosenNode(page)).toHaveAttribute("data-address", /stack_41.*aws_vpc.this$/);
  await expect(chosenNode(page)).toBeInViewport();
  await button(page, "Fit to the screen").click();
  await expect(page.locator("#graph [data-node]")).toHaveCount(1);
  const boxes = await page
    .locator("#graph path.box.module")
    .evaluateAll((paths) => paths.flatMap((path) => path.getAttribute("d").match(/z/g)));
  const { resource_changes } = SHAPES.stacks(3500);
  const stacks = new Set(resource_changes.map(({ address }) => address.split(".")[1]));
  expect(boxes.length, "each stack with its three modules").toBe(stacks.size * 4);
});

test("a click on the sketch of a large graph selects what is there", async ({ page }) => {
  await open(page, large("stacks", 600));
  await view(page, "Everything").click();
  await find(page, "module.stack_5.module.network.aws_vpc.this");
  await button(page, "Open all modules").click();
  await button(page, "Fit to the screen").click();
  await expect(page.locator("#graph [data-node]")).toHaveCount(1);
  const { x, y, width, height } = await chosenNode(page).locator(".card").boundingBox();
  await page.locator("#search").fill("");
  await page.locator("#graph").press("n");
  await expect(selected(page)).not.toContainText("stack_5.module.network.aws_vpc.this");
  await button(page, "Fit to the screen").click();
  await page.mouse.click(x + width / 2, y + height / 2);
  await expect(chosenNode(page)).toHaveAttribute("data-address", /stack_5\..*aws_vpc.this$/);
});

test("Close all modules closes a lone one", async ({ page }) => {
  await open(page, JUJU);
  await button(page, "Close all modules").click();
  await expect.poll(() => drawn(page)).toEqual(["module.cos-lite"]);
  await page.reload();
  await expect.poll(() => drawn(page)).toEqual(["module.cos-lite"]);
});

test("a long chain comes out of its groups, and the list scrolls to its end", async ({ page }) => {
  const rows = [["thing.n0", ["delete", "create"], { id: "id-0", input: "a" }, { input: "b" }]];
  const blocks = [{ address: "thing.n0", mode: "managed", type: "thing", name: "n0" }];
  for (let n = 1; n < 256; n++) {
    const parent = `thing.n${n >> 1}`;
    rows.push([`thing.n${n}`, ["delete", "create"], { id: `id-${n}`, input: `id-${n >> 1}` }, {}]);
    const expressions = { input: { references: [`${parent}.id`, parent] } };
    blocks.push({ ...blocks[0], address: `thing.n${n}`, name: `n${n}`, expressions });
  }
  const plan = planOf(rows, { configuration: { root_module: { resources: blocks } } });
  const json = JSON.parse(plan.buffer);
  for (const [n, { change }] of json.resource_changes.entries()) {
    change.after_unknown = { id: true, input: n > 0 };
  }
  await open(page, { ...plan, buffer: Buffer.from(JSON.stringify(json)) });
  await find(page, "thing.n250");
  for (const n of [0, 1, 3, 7, 15, 31, 62, 125, 250]) {
    await expect(node(page, `thing.n${n}`)).toBeInViewport({ ratio: 0.9 });
  }
  await page.locator("#search").press("Escape");
  await expect(chosenRow(page)).toContainText("thing.n250");
  await expect(chosenRow(page)).toBeInViewport();
});

test("one of thousands of instances gets a node beside its root", async ({ page }) => {
  await open(page, large("fanout", 2000));
  await find(page, "w1699");
  await expect(chosenNode(page)).toHaveAttribute("data-address", 'aws_instance.worker["w1699"]');
  await expect(chosenNode(page)).toBeInViewport();
  await expect(node(page, "aws_instance.image")).toBeInViewport();
});

test("the list unfolds to the selection, but a row that is clicked stays put", async ({ page }) => {
  await open(page, VPC);
  await heading(page, "Root causes").click();
  await node(page, "aws_route.internet").click();
  await expect(chosenRow(page)).toContainText("aws_route.internet");
  await expect(chosenRow(page)).toBeInViewport();
  const neighbour = row(page, "aws_route_table.public");
  await neighbour.scrollIntoViewIfNeeded();
  const before = await neighbour.boundingBox();
  await neighbour.click();
  await expect(selected(page)).toContainText("aws_route_table.public");
  expect(await neighbour.boundingBox()).toEqual(before);
});

test("a view that lacks the selection says so, and leads to it", async ({ page }) => {
  const absence = page.locator(".absence");
  await open(page, JUJU);
  await find(page, "juju_offer.loki_logging");
  await expect(absence).toHaveCount(0);
  await view(page, "Causes").click();
  await expect(absence).toContainText("juju_offer.loki_logging is not in this view");
  await button(page, "Show it").click();
  await expect(node(page, "juju_offer.loki_logging")).toBeInViewport();
  await expect(absence).toHaveCount(0);
});

test("a search finds what the filter hides, and Enter takes the first row", async ({ page }) => {
  await open(page, VPC);
  await updates(page).click();
  await page.locator("#search").fill("aws_");
  await page.locator("#search").press("Enter");
  await expect(row(page).first()).toHaveAttribute("aria-current", "true");
  await expect(updates(page)).toHaveAttribute("aria-pressed", "true");
  await page.locator("#search").fill("aws_vpc.this");
  await expect(page.locator("#list h2")).toContainText(["Found outside the filter"]);
  await page.locator("#search").press("Enter");
  await expect(selected(page)).toContainText("aws_vpc.this");
  await expect(chosenNode(page)).toBeVisible();
  await expectView(page, "Causes");
});

test("turning a filter off returns to Causes, also after a reload", async ({ page }) => {
  await openExample(page, "aws-vpc-cascade");
  await updates(page).click();
  await expectView(page, "Changes");
  await page.reload();
  await updates(page).click();
  await expectView(page, "Causes");
});

test("a search ignores case and composition beyond ASCII, and results never fold", async ({
  page,
}) => {
  await open(
    page,
    planOf(["Übung", "Straße", "other"].map((key) => [`thing.a["${key}"]`, ["create"]])),
  );
  for (const [words, found] of [
    ["übung", "Übung"],
    ["u\u0308bung", "Übung"],
    ["STRASSE", "Straße"],
  ]) {
    await page.locator("#search").fill(words);
    await expect(row(page)).toHaveText([new RegExp(found)]);
    await page.locator("#list h2").click();
  }
});

test("Nearby follows a click and Enter, and a reload draws the same graph", async ({ page }) => {
  const expectSameAfterReload = async () => {
    const graph = await drawn(page);
    await page.reload();
    await expect.poll(() => drawn(page)).toEqual(graph);
  };
  await openExample(page, "aws-vpc-cascade");
  await node(page, "aws_route.internet").click();
  await view(page, "Nearby").click();
  await expect(node(page, "aws_vpc.this")).toHaveCount(0);
  await node(page, "aws_route_table.public").click();
  await expect(node(page, "aws_vpc.this")).toBeVisible();
  await expectSameAfterReload();
  await page.locator("#graph").press("ArrowLeft");
  await expect(selected(page)).toContainText("aws_vpc.this");
  await expect(node(page, "aws_subnet.private")).toHaveCount(0);
  await expectSameAfterReload();
  await page.locator("#graph").press("Enter");
  await expect(node(page, "aws_subnet.private")).toBeAttached();
});

test("u goes from what is left behind to what takes it along", async ({ page }) => {
  await open(page, JUJU);
  await page
    .locator("#graph .left-behind")
    .first()
    .click({ position: { x: 12, y: 12 } });
  await expect(selected(page)).toContainText("juju_integration");
  await page.keyboard.press("u");
  await expect(selected(page)).toContainText("juju_application.grafana");
});
