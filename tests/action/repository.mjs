// A pull request in a local repository, and clones of it as actions/checkout makes them.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { scratch } from "./runner.mjs";

export function git(cwd, ...words) {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
  return execFileSync("git", [...identity, ...words], { cwd, env, encoding: "utf8" }).trim();
}

export function write(folder, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

/** Both branches go on after they part, and the event's base is where they did. */
export function pullRequest(t, before, after) {
  const origin = scratch(t);
  const commit = (files) => {
    write(origin, files);
    git(origin, "add", "-A");
    git(origin, "commit", "-qm", "Change");
    return git(origin, "rev-parse", "HEAD");
  };
  git(origin, "init", "-qb", "main");
  const start = commit(before);
  git(origin, "switch", "-qc", "change");
  const head = [after, { a: "1" }, { a: "2" }, { a: "3" }].map(commit).at(-1);
  git(origin, "switch", "-q", "main");
  const main = [{ b: "1" }, { b: "2" }].map(commit).at(-1);
  git(origin, "switch", "-q", "--detach");
  git(origin, "merge", "-q", "--no-edit", "change");
  git(origin, "update-ref", "refs/pull/7/merge", "HEAD");

  function checkOut(ref, depth = ["--depth=1"]) {
    const clone = scratch(t);
    git(clone, "init", "-qb", "unborn");
    git(clone, "remote", "add", "origin", pathToFileURL(origin).href);
    git(clone, "fetch", "-q", ...depth, "origin", ref);
    git(clone, "switch", "-q", "--detach", "FETCH_HEAD");
    return clone;
  }
  const pull_request = { number: 7, base: { ref: "main", sha: start }, head: { sha: head } };
  return { event: { pull_request }, start, main, checkOut };
}
