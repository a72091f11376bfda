// Writes each input when a benchmark first needs it, into a folder that goes at exit.
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { EXPRESSIONS, filesOf, NEW_IMAGE } from "./expressions.mjs";
import { flatSources, SHAPES, textPlan } from "./shapes.mjs";

/**
 * One line of one file, in the base and in the sources.
 * @typedef {{ file: string, old: string, new: string }} Edit
 */

/** @typedef {Record<string, string>} Files */

/** @typedef {{ plan: string, sources: string, base: string, diff: string }} PullRequest */

/**
 * What replaces the first hub of the flat shape.
 * @type {Edit}
 */
const NEW_AMI = {
  file: "part_0.tf",
  old: "  ami = var.ami",
  new: '  ami = replace(var.ami, "old", "new")',
};

/** @type {(count: number) => Files} */
const flatFiles = (count) =>
  Object.fromEntries(flatSources(count).map((text, number) => [`part_${number}.tf`, text]));

/** @type {(files: Files, edit: Edit) => string} */
function diffOf(files, edit) {
  const line = files[edit.file].split("\n").indexOf(edit.new) + 1;
  const names = `--- a/${edit.file}\n+++ b/${edit.file}`;
  return `${names}\n@@ -${line} +${line} @@\n-${edit.old}\n+${edit.new}\n`;
}

export class Inputs {
  /** @param {string | undefined} kept A folder to use and leave in place instead. */
  constructor(kept) {
    this.folder = kept ?? mkdtempSync(join(tmpdir(), "whyplan-bench-"));
    mkdirSync(this.folder, { recursive: true });
    if (!kept) process.on("exit", () => rmSync(this.folder, { recursive: true }));
  }

  /**
   * @param {string} shape
   * @param {number} count
   */
  json(shape, count) {
    return this.#made(`${shape}-${count}.json`, (path) =>
      writeFileSync(path, JSON.stringify(SHAPES[shape](count))),
    );
  }

  /** @param {number} count */
  text(count) {
    return this.#made(`text-${count}.txt`, (path) => writeFileSync(path, textPlan(count)));
  }

  /** @param {number} count */
  sources(count) {
    return this.#folder(`sources-${count}`, () => flatFiles(count));
  }

  /**
   * A folder of sources with their plan.
   * @param {string} shape
   * @param {number} count
   */
  stack(shape, count) {
    return this.#folder(`${shape}-${count}`, () => filesOf(EXPRESSIONS[shape](count)));
  }

  /**
   * A stack, with a base and a diff whose one edit accounts for its plan.
   * @param {string} shape
   * @param {number} count
   * @returns {PullRequest}
   */
  stackEdit(shape, count) {
    const { "plan.json": _, ...files } = filesOf(EXPRESSIONS[shape](count));
    const plan = join(this.stack(shape, count), "plan.json");
    return { plan, ...this.#revision(`${shape}-${count}`, files, NEW_IMAGE) };
  }

  /**
   * The same for the many files of the flat shape.
   * @param {number} count
   * @returns {PullRequest}
   */
  flatEdit(count) {
    const files = flatFiles(count);
    files[NEW_AMI.file] = files[NEW_AMI.file].replace(NEW_AMI.old, NEW_AMI.new);
    files["terraform.tfvars"] = 'ami = "ami-old"\n';
    return { plan: this.json("flat", count), ...this.#revision(`flat-${count}`, files, NEW_AMI) };
  }

  /**
   * @param {string} name
   * @param {Files} files With the edit made.
   * @param {Edit} edit
   */
  #revision(name, files, edit) {
    const base = { ...files, [edit.file]: files[edit.file].replace(edit.new, edit.old) };
    return {
      sources: this.#folder(`${name}-sources`, () => files),
      base: this.#folder(`${name}-base`, () => base),
      diff: this.#made(`${name}.diff`, (path) => writeFileSync(path, diffOf(files, edit))),
    };
  }

  /**
   * @param {string} name
   * @param {() => Files} files
   */
  #folder(name, files) {
    return this.#made(name, (folder) => {
      mkdirSync(folder);
      for (const [file, text] of Object.entries(files())) writeFileSync(join(folder, file), text);
    });
  }

  /**
   * @param {string} name
   * @param {(path: string) => void} write
   */
  #made(name, write) {
    const path = join(this.folder, name);
    if (!existsSync(path)) write(path);
    return path;
  }
}
