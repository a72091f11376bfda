import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The program that `variable` names, or else the first of `names` on the PATH. */
export function program(variable, ...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env[variable] || candidates.find(existsSync);
  if (!found) throw new Error(`Put ${names[0]} on the PATH, or set ${variable}.`);
  return found;
}
