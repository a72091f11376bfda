// Configurations whose expressions read large values, each with the plan that OpenTofu gives
// when `var.image` changes from "old" to "new". The plans grow linearly, so a review should too.
import { createHash } from "node:crypto";

/** @typedef {Record<string, any>} Json */

/**
 * A `terraform_data` block, every instance of which is replaced.
 * @typedef {object} Block
 * @property {string} name
 * @property {(string | number)[]} [keys] Numbers for `count`, and strings for `for_each`.
 * @property {string} expression Its `triggers_replace`.
 * @property {string[]} references As plan JSON lists them.
 * @property {(key: any, image: string) => any} value Its old value, and its new one if known.
 * @property {any} [unknown] Which parts of the new value are unknown.
 * @property {any} [known] What is left of the new value then.
 */

/** @typedef {{ blocks: Block[], variables?: Json, locals?: string }} Stack */

/** @param {number} count */
const range = (count) => [...Array(count).keys()];

/** @param {string} text */
const sha1 = (text) => createHash("sha1").update(text).digest("hex");

/** @param {string} address */
const idOf = (address) =>
  sha1(address).replace(/(.{8})(.{4})(.{4})(.{4})(.{12}).*/, "$1-$2-$3-$4-$5");

/** @param {number} count */
const nodeIds = (count) => range(count).map((key) => idOf(`terraform_data.node[${key}]`));

/** @type {(values: any[]) => Json} */
const keyed = (values) => Object.fromEntries(values.map((value, at) => [`k${at}`, value]));

/** @type {(count: number) => Block} */
const nodes = (count) => ({
  name: "node",
  keys: range(count),
  expression: `"\${var.image}-\${count.index}"`,
  references: ["var.image", "count.index"],
  value: (key, image) => `${image}-${key}`,
});

/** @type {(count: number, reader: Omit<Block, "name" | "references">) => Stack} */
const reading = (count, reader) => ({
  blocks: [nodes(count), { name: "reader", references: ["terraform_data.node"], ...reader }],
});

/** @type {Record<string, (count: number) => Stack>} */
export const EXPRESSIONS = {
  "each-value": (count) => ({
    locals: `  nodes = {\n${range(count)
      .map((at) => `    k${at} = { image = "\${var.image}-k${at}", size = ${at} }\n`)
      .join("")}  }\n`,
    blocks: [
      {
        name: "node",
        keys: range(count).map((at) => `k${at}`),
        expression: "each.value.image",
        references: ["each.value.image", "each.value"],
        value: (key, image) => `${image}-${key}`,
      },
    ],
  }),
  "merge-contains": (count) => ({
    variables: {
      zones: keyed(range(count).map((at) => `zone-${at}`)),
      public: range(count).map((at) => 2 * at),
    },
    blocks: [
      {
        ...nodes(count),
        expression: `{
    image  = var.image
    zone   = merge(var.zones, { own = count.index })["k\${count.index}"]
    public = contains(var.public, count.index)
  }`,
        references: [
          "var.image",
          "var.zones",
          "count.index",
          "count.index",
          "var.public",
          "count.index",
        ],
        value: (key, image) => ({ image, public: key % 2 === 0, zone: `zone-${key}` }),
      },
    ],
  }),
  splat: (count) =>
    reading(count, {
      expression: "terraform_data.node[*].id",
      value: () => nodeIds(count),
      known: range(count).map(() => null),
      unknown: range(count).map(() => true),
    }),
  "for-map": (count) =>
    reading(count, {
      expression: `{ for at, node in terraform_data.node : "k\${at}" => node.id }`,
      value: () => keyed(nodeIds(count)),
      known: {},
      unknown: keyed(range(count).map(() => true)),
    }),
  "all-of-all": (count) => {
    const hash = sha1(nodeIds(count).join(","));
    return reading(count, {
      keys: range(count),
      expression: 'sha1(join(",", terraform_data.node[*].id))',
      value: () => hash,
      unknown: true,
    });
  },
};

/** @type {import("./inputs.mjs").Edit} */
export const NEW_IMAGE = { file: "terraform.tfvars", old: 'image = "old"', new: 'image = "new"' };

/**
 * The files of a stack's folder, by name.
 * @param {Stack} stack
 */
export function filesOf({ blocks, variables = {}, locals }) {
  const values = Object.entries({ image: "new", ...variables });
  const declarations = values.map(([name]) => `variable "${name}" {}\n`);
  if (locals) declarations.push(`locals {\n${locals}}\n`);
  return {
    "main.tf": [...declarations, ...blocks.map(source)].join("\n"),
    "terraform.tfvars": values.map(([name, it]) => `${name} = ${JSON.stringify(it)}\n`).join(""),
    "plan.json": JSON.stringify(plan(blocks, values)),
  };
}

/** @param {Block} block */
const isCounted = (block) => typeof block.keys?.[0] === "number";

/** @param {Block} block */
function source(block) {
  const repeat = isCounted(block) ? `count = ${block.keys?.length}` : "for_each = local.nodes";
  const lines = [...(block.keys ? [repeat] : []), `triggers_replace = ${block.expression}`];
  return `resource "terraform_data" "${block.name}" {\n  ${lines.join("\n  ")}\n}\n`;
}

/** @param {string} name */
function identity(name) {
  return { address: `terraform_data.${name}`, mode: "managed", type: "terraform_data", name };
}

/**
 * @param {Block[]} blocks
 * @param {[string, any][]} variables
 */
function plan(blocks, variables) {
  const changes = blocks.flatMap((block) =>
    (block.keys ?? [undefined]).map((key) => replacement(block, key)),
  );
  /** @param {"before" | "after"} side */
  const state = (side) => ({
    resources: changes.map(({ change, action_reason: _, ...instance }) => ({
      ...instance,
      values: change[side],
      ...(side === "before" &&
        instance.name === "reader" && { depends_on: ["terraform_data.node"] }),
    })),
  });
  return {
    format_version: "1.2",
    terraform_version: "1.11.5",
    variables: Object.fromEntries(variables.map(([name, value]) => [name, { value }])),
    planned_values: { root_module: state("after") },
    resource_changes: changes,
    relevant_attributes: blocks[1] && [{ resource: "terraform_data.node", attribute: [] }],
    prior_state: { format_version: "1.0", values: { root_module: state("before") } },
    configuration: {
      root_module: {
        resources: blocks.map(configuration),
        variables: Object.fromEntries(variables.map(([name]) => [name, { required: true }])),
      },
    },
  };
}

/** @param {Block} block */
function configuration(block) {
  const repeat = isCounted(block)
    ? { count_expression: { constant_value: block.keys?.length } }
    : { for_each_expression: { references: ["local.nodes"] } };
  const expressions = { triggers_replace: { references: block.references } };
  return { ...identity(block.name), expressions, ...(block.keys && repeat) };
}

/**
 * @param {Block} block
 * @param {string | number | undefined} index
 */
function replacement({ name, value, known, unknown }, index) {
  const address =
    identity(name).address + (index === undefined ? "" : `[${JSON.stringify(index)}]`);
  const unset = { input: null, output: null };
  return {
    ...identity(name),
    address,
    index,
    provider_name: "terraform.io/builtin/terraform",
    action_reason: "replace_because_cannot_update",
    change: {
      actions: ["delete", "create"],
      before: { id: idOf(address), ...unset, triggers_replace: value(index, "old") },
      after: { ...unset, triggers_replace: unknown ? known : value(index, "new") },
      after_unknown: { id: true, triggers_replace: unknown },
      replace_paths: [["triggers_replace"]],
    },
  };
}
