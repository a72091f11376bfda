// Keeps one comment on a pull request, through GitHub's REST API.
import { environment, input } from "./runner.mjs";

/** @typedef {{login: string, type: string}} User */
/** @typedef {{id: number, body?: string, user: User | null}} Comment */

const PAGE_SIZE = 100;

export class Forbidden extends Error {}

/** @param {string} method @param {string} path @param {object} [body] @returns {Promise<unknown>} */
async function request(method, path, body) {
  const response = await fetch(environment("GITHUB_API_URL") + path, {
    method,
    headers: {
      accept: "application/vnd.github+json",
      authorization: `Bearer ${input("github-token")}`,
      "content-type": "application/json",
      "user-agent": "whyplan",
    },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(30_000),
  });
  if (response.ok) return response.json();
  const Failure = response.status === 403 ? Forbidden : Error;
  throw new Failure(`GitHub answered ${response.status} to ${method} ${path}.`);
}

/** Anyone can post our marker, and could later rewrite a review that we put in their comment.
 * @returns {Promise<(author: User | null) => boolean>} */
async function authorTest() {
  try {
    const { login } = /** @type {User} */ (await request("GET", "/user"));
    return (author) => author?.login === login;
  } catch (error) {
    // A workflow's or an app's token may not ask who it is.
    if (error instanceof Forbidden) return (author) => author?.type === "Bot";
    throw error;
  }
}

/** @param {string} thread @param {string} marker @returns {Promise<Comment | undefined>} */
async function findOwn(thread, marker) {
  const isOurs = await authorTest();
  for (let page = 1; ; page++) {
    const path = `${thread}?per_page=${PAGE_SIZE}&page=${page}`;
    const comments = /** @type {Comment[]} */ (await request("GET", path));
    const own = comments.find(({ body, user }) => body?.startsWith(marker) && isOurs(user));
    if (own || comments.length < PAGE_SIZE) return own;
  }
}

/** @param {number} pullRequest @param {string} key @param {string} text @returns {Promise<void>} */
export async function keepComment(pullRequest, key, text) {
  const issues = `/repos/${environment("GITHUB_REPOSITORY")}/issues`;
  const thread = `${issues}/${pullRequest}/comments`;
  const marker = `<!-- ${key} -->`;
  const body = `${marker}\n${text}`;
  const own = await findOwn(thread, marker);
  if (own) await request("PATCH", `${issues}/comments/${own.id}`, { body });
  else await request("POST", thread, { body });
}
