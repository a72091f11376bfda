// A stand-in for the few parts of GitHub's API that the action uses, on loopback.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

export const BOT = { login: "github-actions[bot]", type: "Bot" };
export const TOKEN = "test-token";

/** `user` is the owner of a personal token. `writes` is the status that refuses every write. */
export async function startGitHub(t, { comments = [], user, writes } = {}) {
  const requests = [];

  function answer(method, { pathname, searchParams }, body) {
    if (pathname === "/user") return user ? [200, user] : [403, {}];
    if (method !== "GET" && writes) return [writes, {}];
    if (body?.length > 65_536) return [422, {}];
    if (pathname === "/repos/acme/infra/issues/7/comments") {
      if (method === "POST") {
        comments.push({ id: comments.length + 1, body, user: user ?? BOT });
        return [201, comments.at(-1)];
      }
      const size = Math.min(100, Number(searchParams.get("per_page") ?? 30));
      const end = size * Number(searchParams.get("page") ?? 1);
      return [200, comments.slice(end - size, end)];
    }
    const edited = comments.find(({ id }) => pathname === `/repos/acme/infra/issues/comments/${id}`);
    return method === "PATCH" && edited ? [200, Object.assign(edited, { body })] : [404, {}];
  }

  const server = createServer(async (request, response) => {
    const { body } = JSON.parse((await text(request)) || "{}");
    requests.push(`${request.method} ${request.url}`);
    const [status, payload] =
      request.headers.authorization === `Bearer ${TOKEN}`
        ? answer(request.method, new URL(request.url, "http://127.0.0.1"), body)
        : [401, {}];
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(payload));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  return { url: `http://127.0.0.1:${server.address().port}`, comments, requests };
}
