// Prints schemas.txt from the output of `terraform providers schema -json`.
//
// usage: node tabulate-schemas.mjs SCHEMAS.json... > schemas.txt
//
// The table is of archive 2.8, aws 5.100 and 6.46, azuread 3.8, azurerm 4.74, cloudinit 2.4, external
// 2.4, github 5.45, google 7.33, helm 3.1, http 3.6, kubernetes 3.1, local 2.9, null 3.3, random 3.9,
// time 0.14, tls 4.3 and vault 5.9.

import { readFileSync } from "node:fs";

/**
 * @typedef {{ sensitive?: boolean, nested_type?: Block & { nesting_mode: string } }} Attribute
 * @typedef {{ block: Block, nesting_mode: string }} Nested
 * @typedef {{ attributes?: Record<string, Attribute>, block_types?: Record<string, Nested> }} Block
 * @typedef {Record<string, Record<string, { block: Block }> | undefined>} Provider
 */

const PREFIXES = { resource_schemas: "", data_source_schemas: "data." };

/**
 * The dotted paths that a block marks.
 * @type {(block: Block) => string[]}
 */
function marked({ attributes = {}, block_types = {} }) {
  const own = Object.entries(attributes).flatMap(([name, { sensitive, nested_type }]) => {
    if (sensitive) return [name];
    return nested_type ? within(name, nested_type, nested_type.nesting_mode) : [];
  });
  const blocks = Object.entries(block_types);
  return own.concat(blocks.flatMap(([name, it]) => within(name, it.block, it.nesting_mode)));
}

/**
 * A map of blocks is marked whole.
 * @type {(name: string, block: Block, nesting: string) => string[]}
 */
function within(name, block, nesting) {
  return marked(block).map((path) => (nesting === "map" ? name : `${name}.${path}`));
}

/** @type {Record<string, Record<string, string[]>>} */
const providers = {};
for (const file of process.argv.slice(2)) {
  /** @type {Record<string, Provider>} */
  const schemas = JSON.parse(readFileSync(file, "utf8")).provider_schemas;
  for (const [source, schema] of Object.entries(schemas)) {
    const provider = source.slice(source.indexOf("/") + 1);
    providers[provider] ??= {};
    const types = providers[provider];
    for (const [group, prefix] of Object.entries(PREFIXES)) {
      for (const [name, { block }] of Object.entries(schema[group] ?? {})) {
        types[prefix + name] = marked(block).concat(types[prefix + name] ?? []);
      }
    }
  }
}

console.log("# Written by tabulate-schemas. Each provider is followed by its types that mark anything.");
console.log("# type | the paths that its schema marks as sensitive");
for (const provider of Object.keys(providers).sort()) {
  console.log(provider);
  for (const type of Object.keys(providers[provider]).sort()) {
    const paths = [...new Set(providers[provider][type])].sort();
    if (paths.length > 0) console.log([type, "|", ...paths].join(" "));
  }
}
