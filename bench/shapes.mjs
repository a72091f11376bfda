// Large synthetic inputs. The same size always gives the same bytes.
import { readFileSync } from "node:fs";

/** @typedef {Record<string, any>} Json */
/** @typedef {{ name: string, key?: string, parent?: string, above: string[], reason?: string }} Node */

const FORCED = "replace_because_cannot_update";
const HUBS = 10;

/** @param {string} path */
const fixture = (path) => readFileSync(new URL(`../${path}`, import.meta.url), "utf8");

/** @param {number} count */
const range = (count) => [...Array(count).keys()];

/** @type {Record<string, (count: number) => Json>} */
export const SHAPES = {
  stacks,
  flat: (count) => machines(hubsAndSpokes(count)),
  fanout: (count) => machines(oneTrigger(count)),
};

/**
 * Copies of a real AWS plan, each in its own module. Every tenth keeps its changes.
 * @param {number} count
 */
function stacks(count) {
  const real = JSON.parse(fixture("public/examples/aws-vpc-cascade/plan.json"));
  const settled = real.resource_changes.flatMap(withoutChange);
  const names = range(Math.ceil(count / settled.length)).map((number) => `stack_${number}`);
  /** @param {Json} root */
  const copies = (root) => ({ child_modules: names.map((name) => inModule(name, root)) });
  const call = { source: "./stack", module: real.configuration.root_module };
  return plan({
    changes: names.flatMap((name, number) =>
      inModule(name, number % 10 === 0 ? real.resource_changes : settled),
    ),
    before: copies({ address: "", ...real.prior_state.values.root_module }),
    after: copies({ address: "", ...real.planned_values.root_module }),
    configuration: { module_calls: Object.fromEntries(names.map((name) => [name, call])) },
  });
}

/** @param {Json} entry */
function withoutChange({ action_reason: _, change, ...identity }) {
  const { before, before_sensitive } = change;
  const sides = { before, after: before, before_sensitive, after_sensitive: before_sensitive };
  return before
    ? [{ ...identity, change: { actions: ["no-op"], after_unknown: {}, ...sides } }]
    : [];
}

/**
 * @param {string} name
 * @param {Json} part
 * @returns {Json}
 */
function inModule(name, part) {
  /** @param {string | undefined} address */
  const moved = (address) => (address ? `module.${name}.${address}` : `module.${name}`);
  /** @type {(one: Json) => Json} */
  const move = (one) => ({
    ...one,
    address: moved(one.address),
    ...(one.change && { module_address: moved(one.module_address) }),
    ...(one.depends_on && { depends_on: one.depends_on.map(moved) }),
    ...(one.resources && { resources: one.resources.map(move) }),
    ...(one.child_modules && { child_modules: one.child_modules.map(move) }),
  });
  return Array.isArray(part) ? part.map(move) : move(part);
}

/**
 * Distinct resources in one module. Half hang on a hub, and half on any earlier resource. The
 * first hub is replaced, and with it all that hangs on it.
 * @param {number} count
 */
function hubsAndSpokes(count) {
  /** @type {Node[]} */
  const nodes = [];
  let seed = 1;
  for (const number of range(count)) {
    seed = (seed * 48271) % 2147483647;
    const parent = number < HUBS ? undefined : nodes[seed % (number % 2 ? HUBS : number)];
    nodes.push({
      name: `node_${number}`,
      parent: parent?.name,
      above: parent ? [...parent.above, parent.name] : [],
      reason: number === 0 ? FORCED : parent?.reason,
    });
  }
  return nodes;
}

/**
 * @param {number} count
 * @returns {Node[]}
 */
function oneTrigger(count) {
  const worker = { name: "worker", above: ["image"], reason: "replace_by_triggers" };
  const workers = range(count - 1).map((number) => ({ ...worker, key: `w${number}` }));
  return [{ name: "image", above: [], reason: FORCED }, ...workers];
}

/** @param {Node[]} nodes */
function machines(nodes) {
  const changes = nodes.map(machineChange);
  /** @param {(change: Json, node: Node) => Json} fields */
  const state = (fields) => ({
    resources: changes.map(({ change, action_reason: _, ...identity }, position) => ({
      ...identity,
      ...fields(change, nodes[position]),
    })),
  });
  const blocks = new Map(nodes.map((node) => [node.name, node]));
  return plan({
    changes,
    before: state((change, node) => ({
      values: change.before,
      depends_on: node.above.map((name) => `aws_instance.${name}`).sort(),
    })),
    after: state((change) => ({ values: change.after })),
    configuration: { resources: [...blocks.values()].map(machineBlock) },
  });
}

/** @param {string} name */
function identity(name) {
  return { address: `aws_instance.${name}`, mode: "managed", type: "aws_instance", name };
}

/**
 * @param {Node} node
 * @returns {Json}
 */
function machineChange({ name, key, parent, reason }) {
  const settings = range(24).map((number) => [`setting_${number}`, `value-${number}-${name}`]);
  const kept = { ...Object.fromEntries(settings), ami: "ami-old", parent_id: `i-${parent}` };
  const before = { ...kept, id: `i-${name}${key ?? ""}` };
  /** @type {Json} */
  const change = { actions: ["no-op"], before, after: before, after_unknown: {} };
  if (reason) {
    Object.assign(change, {
      actions: ["delete", "create"],
      after: kept,
      after_unknown: { id: true },
    });
  }
  if (reason === FORCED) {
    change.replace_paths = [[parent ? "parent_id" : "ami"]];
    change.after = { ...kept, ...(parent ? { parent_id: undefined } : { ami: "ami-new" }) };
    change.after_unknown.parent_id = parent ? true : undefined;
  }
  return {
    ...identity(name),
    ...(key && { address: `aws_instance.${name}["${key}"]`, index: key }),
    provider_name: "registry.terraform.io/hashicorp/aws",
    change,
    action_reason: reason,
  };
}

/** @param {Node} node */
function machineBlock({ name, parent }) {
  const references = [`aws_instance.${parent}.id`, `aws_instance.${parent}`];
  const expressions = {
    ami: { references: ["var.ami"] },
    ...(parent && { parent_id: { references } }),
  };
  return { ...identity(name), expressions };
}

/** @param {{ changes: Json[], before: Json, after: Json, configuration: Json }} parts */
function plan({ changes, before, after, configuration }) {
  return {
    format_version: "1.2",
    terraform_version: "1.15.5",
    planned_values: { root_module: after },
    resource_changes: changes,
    prior_state: { format_version: "1.0", values: { root_module: before } },
    configuration: { root_module: configuration },
  };
}

/**
 * The text of a real AWS plan, repeated in modules with ids, names and address ranges of their
 * own, to about `count` changes.
 * @param {number} count
 */
export function textPlan(count) {
  const real = fixture("tests/cases/aws-vpc-cascade/plan.txt");
  const blocks = real.slice(real.search(/^ {2}# /m), real.search(/^Plan: /m));
  const header = /^ {2}# (?!\()/gm;
  const copies = range(Math.ceil(count / [...blocks.matchAll(header)].length));
  const summary = real.slice(real.search(/^Plan: /m)).split("\n")[0];
  return [
    "Terraform will perform the following actions:\n\n",
    ...copies.map((number) =>
      blocks
        .replace(header, `$&module.stack_${number}.`)
        .replace(
          /[0-9a-f]{16,}|\b\d{9,10}\b|shop|storefront|web-platform|4[12]00/g,
          (own) => `${own}${number}`,
        )
        .replace(/\b10([.-][24]0[.-])/g, (_, rest) => `${number + 11}${rest}`),
    ),
    summary.replace(/\d+/g, (tally) => String(Number(tally) * copies.length)),
  ].join("");
}

/**
 * The configuration of the flat shape, ten resources to a file.
 * @param {number} count
 */
export function flatSources(count) {
  const blocks = hubsAndSpokes(count).map(({ name, parent }) => {
    const link = parent ? `  parent_id = aws_instance.${parent}.id\n` : "";
    return `resource "aws_instance" "${name}" {\n  ami = var.ami\n${link}}\n`;
  });
  const files = range(count / 10).map((file) => blocks.slice(file * 10, file * 10 + 10).join("\n"));
  files[0] += 'variable "ami" {}\n';
  return files;
}
