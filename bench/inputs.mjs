// Writes each input when a benchmark first needs it, into a folder that goes at exit.
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { EXPRESSIONS, filesOf } from "./expressions.mjs";
import { flatSources, SHAPES, textPlan } from "./shapes.mjs";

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
    return this.#made(`sources-${count}`, (folder) => {
      mkdirSync(folder);
      for (const [number, text] of flatSources(count).entries()) {
        writeFileSync(join(folder, `part_${number}.tf`), text);
      }
    });
  }

  /**
   * A folder of sources with their plan.
   * @param {string} shape
   * @param {number} count
   */
  stack(shape, count) {
    return this.#made(`${shape}-${count}`, (folder) => {
      mkdirSync(folder);
      for (const [name, text] of Object.entries(filesOf(EXPRESSIONS[shape](count)))) {
        writeFileSync(join(folder, name), text);
      }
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
