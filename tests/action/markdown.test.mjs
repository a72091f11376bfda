// The comment, as real Markdown and Mermaid parsers read it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { JSDOM } from "jsdom";
import { marked } from "marked";
import { COMMAND, ROOT } from "./runner.mjs";

// Mermaid looks for a DOM as it loads.
globalThis.window = new JSDOM("").window;
globalThis.document = window.document;
const { default: mermaid } = await import("mermaid");

const HOSTILE = "tests/command/fixtures/hostile.json";
const OURS = "h2 h3 p ul li b br code pre sub details summary".split(" ");

function comment(input) {
  const markdown = execFileSync(COMMAND, [input, "-f", "markdown"], { cwd: ROOT, encoding: "utf8" });
  return new JSDOM(marked.parse(markdown)).window.document.body;
}

async function flowchart(input) {
  const source = comment(input).querySelector("code.language-mermaid").textContent;
  await mermaid.parse(source);
  const { db } = await mermaid.mermaidAPI.getDiagramFromText(source);
  return { nodes: [...db.getVertices().values()], edges: db.getEdges() };
}

test("Mermaid parses the graph of each example", async () => {
  for (const name of ["juju-cos-upgrade", "aws-vpc-cascade", "aws-deferred-data"]) {
    const { nodes, edges } = await flowchart(`public/examples/${name}`);
    assert.ok(edges.length > 0 && nodes.some((node) => node.classes.includes("root")), name);
  }
  await assert.rejects(mermaid.parse('flowchart LR\n  a["x"y"]'));
});

test("keys that look like Mermaid stay labels", async () => {
  const { nodes, edges } = await flowchart(HOSTILE);
  assert.deepEqual([nodes.length, edges.length], [5, 4]);
  for (const node of nodes) {
    assert.doesNotMatch(node.text.replace(/<\/?b>|<br\/?>/g, ""), /[<>"`%]/);
    assert.ok(!node.link && !node.haveCallback);
  }
});

test("text that looks like Markdown, HTML or a mention stays inside code", () => {
  const body = comment(HOSTILE);
  assert.match(body.textContent, /<script>alert\(1\)<\/script>.*@octocat/);
  for (const { localName } of body.querySelectorAll("*")) assert.ok(OURS.includes(localName), localName);
  assert.equal(body.querySelectorAll(":scope > details").length, 6);
  for (const code of body.querySelectorAll("code")) code.remove();
  assert.doesNotMatch(body.textContent, /[@#<`$[\\]|www\.|:\w|\/merge/);
});
