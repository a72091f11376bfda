// The comment, as real Markdown and Mermaid parsers read it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { after, test } from "node:test";
import { chromium } from "@playwright/test";
import { JSDOM } from "jsdom";
import { marked } from "marked";
import { program } from "../browser/programs.js";
import { COMMAND, ROOT } from "./runner.mjs";

const MERMAID = join(ROOT, "node_modules/mermaid/dist/mermaid.min.js");
const HOSTILE = "tests/command/fixtures/hostile.json";
const OURS = "h2 h3 p ul li b br code pre sub details summary".split(" ");

function comment(input) {
  const markdown = execFileSync(COMMAND, [input, "-f", "markdown"], { cwd: ROOT, encoding: "utf8" });
  return new JSDOM(marked.parse(markdown)).window.document.body;
}

const executablePath = program("CHROMIUM", "chromium", "chromium-browser", "google-chrome");
const browser = await chromium.launch({ executablePath });
after(() => browser.close());
const page = await browser.newPage();
await page.addScriptTag({ path: MERMAID });

async function draw(source) {
  const svg = await page.evaluate(async (text) => {
    await globalThis.mermaid.parse(text);
    return (await globalThis.mermaid.render("chart", text)).svg;
  }, source);
  return new JSDOM(svg).window.document;
}

const graphOf = (input) => draw(comment(input).querySelector("code.language-mermaid").textContent);

test("Mermaid parses and draws the graph of each example", async () => {
  for (const name of ["juju-cos-upgrade", "aws-vpc-cascade", "aws-deferred-data"]) {
    const graph = await graphOf(`public/examples/${name}`);
    assert.match(graph.querySelector(".node.root").textContent, /root cause/, name);
  }
  await assert.rejects(draw('flowchart LR\n  a["x"y"]'));
});

test("keys that look like Mermaid or HTML stay labels", async () => {
  const graph = await graphOf(HOSTILE);
  const labels = [...graph.querySelectorAll(".node")].map((node) => node.textContent);
  assert.equal(labels.length, 5);
  // A label loses a space where it wraps.
  const squeezed = (text) => text.replace(/\s/g, "");
  for (const key of ["<img src=x onerror=alert(1)>", "click n0 call alert() %%{init:{}}%%"]) {
    assert.ok(labels.some((label) => squeezed(label).includes(squeezed(key))), `${key} in ${labels}`);
  }
  assert.equal(graph.querySelector("img, a, script, .clickable"), null);
});

test("text that looks like Markdown, HTML or a mention stays inside code", () => {
  const body = comment(HOSTILE);
  assert.match(body.textContent, /<script>alert\(1\)<\/script>.*@octocat/);
  for (const { localName } of body.querySelectorAll("*")) assert.ok(OURS.includes(localName), localName);
  assert.equal(body.querySelectorAll(":scope > details").length, 6);
  for (const code of body.querySelectorAll("code")) code.remove();
  assert.doesNotMatch(body.textContent, /[@#<`$[\\]|www\.|:\w|\/merge/);
});
