import { inspect } from "node:util";
import { afterEach, expect, test, vi } from "vitest";
import { gitea, github } from "../src/index.js";

const TOKEN = "tok-en-123";
const NOW = Date.UTC(2030, 0, 1);

afterEach(() => vi.useRealTimers());

/** No socket is opened: `answer` stands for the network. */
function scripted(answer, { adapter = github, ...options } = {}) {
  const sent = [];
  const forge = adapter.connect({
    url: "https://forge.test",
    repository: "acme/shop",
    token: TOKEN,
    async fetch(url, init) {
      sent.push({ url: String(url), ...init });
      return answer(new URL(url), init, sent.length);
    },
    ...options,
  });
  return { forge, sent };
}

const json = (body, status = 200, headers = {}) => Response.json(body, { status, headers });
const redirect = (status, location) => new Response(null, { status, headers: { location } });
const issue = (number) => ({ id: number, number, title: "", html_url: "", user: null, labels: [{ name: "a" }] });
const numbers = async (forge) => (await forge.issues("a")).map(({ number }) => number);
const stalled = (_url, { signal }) =>
  new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));

test.each([
  [github, "https://github.com", "https://api.github.com/repos/"],
  [github, "https://acme.ghe.com", "https://api.acme.ghe.com/repos/"],
  [github, "https://git.test:8443/", "https://git.test:8443/api/v3/repos/"],
  [gitea, "https://git.test/sub", "https://git.test/sub/api/v1/repos/"],
])("case %#: the API is found from the forge's address", async (adapter, url, root) => {
  const { forge, sent } = scripted(() => json({ id: 1 }, 201), { adapter, url });
  await forge.comment(1, "Hello.");
  expect(sent).toMatchObject([{ url: `${root}acme/shop/issues/1/comments`, body: '{"body":"Hello."}' }]);
});

test.each([
  [401, "forge-unauthorized"],
  [403, "forge-refused"],
  [404, "forge-not-found"],
  [422, "forge-refused"],
  [429, "forge-rate-limited"],
  [502, "forge-unreachable"],
])("%i gives %s and the forge's reason without the token, and nothing is sent again", async (status, code) => {
  const { forge, sent } = scripted(() =>
    json({ message: `No\n\x1b[2J${TOKEN}`, errors: [{ message: "Why" }] }, status),
  );
  const error = await forge.comment(1, "Hello.").catch((thrown) => thrown);
  expect(error).toMatchObject({
    code,
    status,
    hint: expect.stringMatching(/\w/),
    message: expect.stringMatching(/: No \S+: Why$/),
  });
  expect(inspect(error)).not.toContain(TOKEN);
  expect(sent).toHaveLength(1);
});

const spent = (reset) => ({ "x-ratelimit-remaining": "0", "x-ratelimit-reset": String(reset / 1000) });

test.each([
  [429, { "retry-after": "30" }, "", 30],
  [429, { "retry-after": new Date(NOW + 90_000).toUTCString() }, "", 90],
  [429, { "retry-after": "soon" }, "", 60],
  [403, spent(NOW + 600_000), "", 600],
  [403, spent(NOW - 5000), "", 1],
  [403, { ...spent(NOW - 5000), date: new Date(NOW - 25_000).toUTCString() }, "", 20],
  [403, { ...spent(NOW + 600_000), "x-ratelimit-remaining": "9" }, "You have exceeded a secondary rate limit", 60],
])("%i with %j %s is a rate limit of %i s", async (status, headers, message, seconds) => {
  vi.useFakeTimers({ now: NOW });
  const { forge } = scripted(() => json({ message }, status, headers));
  await expect(forge.issues("a")).rejects.toMatchObject({ code: "forge-rate-limited", retryAt: NOW + seconds * 1000 });
});

test("a request that gets no answer ends at its time limit, or when it is aborted", async () => {
  const { forge } = scripted(stalled, { timeoutMs: 1 });
  await expect(forge.issues("a")).rejects.toMatchObject({
    code: "forge-unreachable",
    message: expect.stringContaining("no answer"),
  });
  const stop = new AbortController();
  const call = scripted(stalled).forge.issues("a", { signal: stop.signal });
  stop.abort("enough");
  await expect(call).rejects.toBe("enough");
});

test.each([
  [() => new Response("<html>Sign in</html>"), "not JSON"],
  [() => json([{ id: "1" }]), "0.id"],
  [() => redirect(301, "https://other.test/login"), "redirects to https://other.test/login"],
  [(url) => redirect(302, url.href), "without end"],
])("case %#: what is not the forge's API is named, and no other origin is asked", async (answer, problem) => {
  const { forge, sent } = scripted(answer);
  await expect(forge.issues("a")).rejects.toMatchObject({
    code: "forge-bad-reply",
    message: expect.stringContaining(problem),
  });
  expect(new Set(sent.map(({ url }) => new URL(url).host))).toEqual(new Set(["forge.test"]));
});

test("a write follows a renamed repository, but not a redirect that may come after it was carried out", async () => {
  const moved = (status) =>
    scripted((_url, _init, count) => (count === 1 ? redirect(status, "/new") : json({ id: 1 })));
  const renamed = moved(307);
  await renamed.forge.comment(1, "Hello.");
  expect(renamed.sent[1]).toMatchObject({ url: "https://forge.test/new", method: "POST", body: '{"body":"Hello."}' });
  await expect(moved(303).forge.comment(1, "Hello.")).rejects.toMatchObject({ code: "forge-bad-reply" });
});

test("a link to the next page gives only its query, and an item on two pages counts once", async () => {
  const link = '<https://other.test/x?page=9>; rel="last", <https://other.test/x?after=c>; rel="next"';
  const { forge, sent } = scripted((url) =>
    url.searchParams.has("after") ? json([2, 3].map(issue)) : json([1, 2].map(issue), 200, { link }),
  );
  expect(await numbers(forge)).toEqual([1, 2, 3]);
  expect(sent[1].url).toBe("https://forge.test/api/v3/repos/acme/shop/issues?after=c");
});

test.each([
  ["gives no count", [[1, 2], [3]], {}],
  ["counts items that it hides", [[1, 2], [], [3]], { "x-total-count": "5" }],
  ["ignores paging", Array(9).fill([1, 2, 3]), {}],
])("every item is read from a Gitea that %s", async (_, pages, headers) => {
  const answer = (url) => json((pages[url.searchParams.get("page") - 1] ?? []).map(issue), 200, headers);
  const { forge, sent } = scripted(answer, { adapter: gitea });
  expect(await numbers(forge)).toEqual([1, 2, 3]);
  expect(sent.length).toBeLessThanOrEqual(4);
});

test("Gitea's passing 'not mergeable', while it checks, is no conflict", async () => {
  const side = (sha) => ({ label: sha, sha, repo_id: 1 });
  const pull = {
    id: 1,
    number: 1,
    html_url: "",
    title: "A",
    state: "open",
    merged: false,
    head: side("a"),
    base: side("b"),
  };
  const { forge } = scripted((_url, _init, count) => json({ ...pull, mergeable: count > 1 }), { adapter: gitea });
  expect(await forge.pullRequest(1)).toMatchObject({ conflicts: false });
});

test("a token is read without the line ending after it, and one that cannot be a header is never sent or shown", async () => {
  const padded = scripted(() => json([]), { token: `${TOKEN}\r\n` });
  await padded.forge.issues("a");
  expect(padded.sent[0].headers.authorization).toBe(`Bearer ${TOKEN}`);
  const { forge, sent } = scripted(() => json([]), { token: `${TOKEN}\nmore` });
  await expect(forge.issues("a")).rejects.toMatchObject({
    code: "forge-unauthorized",
    message: expect.not.stringContaining(TOKEN),
  });
  expect(sent).toEqual([]);
});
