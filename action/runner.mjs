// What a step reads from the Actions runner, and says to it.
import { randomUUID } from "node:crypto";
import { appendFileSync } from "node:fs";

/** @param {string} name @returns {string} */
export function environment(name) {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set.`);
  return value;
}

/** @param {string} name @returns {string} */
export function input(name) {
  return (process.env[`INPUT_${name.toUpperCase().replaceAll("-", "_")}`] ?? "").trim();
}

/** A misspelt switch is an error, since `no-values` guards data.
 * @param {string} name @returns {boolean} */
export function isOn(name) {
  const value = input(name).toLowerCase();
  if (value !== "true" && value !== "false") throw new Error(`${name} must be true or false.`);
  return value === "true";
}

/** The `name` input, in a form that is safe in a file name and in an HTML comment.
 * @returns {string} */
export function label() {
  const name = input("name").replace(/[^\p{L}\p{N}_.]+/gu, "-");
  return name ? `whyplan-${name}` : "whyplan";
}

/** @param {Record<string, string | number>} outputs @returns {void} */
export function setOutputs(outputs) {
  const lines = Object.entries(outputs).map(([name, value]) => `${name}=${value}\n`);
  appendFileSync(environment("GITHUB_OUTPUT"), lines.join(""));
}

/** @param {"notice" | "warning" | "error"} level @param {unknown} message @returns {void} */
export function annotate(level, message) {
  const text = message instanceof Error ? message.message : String(message);
  console.log(`::${level} title=whyplan::${text.replace(/[%\r\n]/g, encodeURIComponent)}`);
}

/** Logs text that may quote the plan, so that the runner takes none of it as a command.
 * @param {string} text @returns {void} */
export function logInert(text) {
  const token = randomUUID();
  console.log(`::stop-commands::${token}\n${text.trimEnd()}\n::${token}::`);
}

/** @param {() => void | Promise<void>} step @returns {Promise<void>} */
export async function runStep(step) {
  try {
    await step();
  } catch (error) {
    annotate("error", error);
    process.exitCode = 1;
  }
}
