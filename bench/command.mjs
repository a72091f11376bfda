// Times programs, and reads their peak memory from GNU time.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";

/** @param {string} program */
export const isInstalled = (program) => spawnSync(program, ["--version"]).status === 0;

/**
 * @param {string[]} command
 * @param {string} folder Where it may write.
 * @returns {import("./table.mjs").Cost}
 */
export function run(command, folder) {
  const usage = join(folder, "usage");
  const start = performance.now();
  const done = spawnSync("time", ["-f", "%M", "-o", usage, ...command], {
    cwd: folder,
    stdio: ["ignore", "ignore", "pipe"],
  });
  const ms = performance.now() - start;
  if (done.error) throw new Error("The benchmarks need GNU time, Debian's package `time`.");
  if (done.status !== 0) throw new Error(`${command.join(" ")} failed: ${done.stderr}`);
  return { ms, bytes: Number(readFileSync(usage, "utf8")) * 1024 };
}
