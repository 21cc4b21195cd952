import { mkdirSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "@dogged/testkit";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startDashboard } from "../src/server/server.js";
import { SECRET, served } from "./served.js";

const cleanUps: (() => unknown)[] = [];
let it: Awaited<ReturnType<typeof served>>;
let artifacts: string;

beforeAll(async () => {
  it = await served((cleanUp) => void cleanUps.unshift(cleanUp));
  ({ artifacts } = await it.dogged.run({ file: "flow.json", id: "r" }));
  writeFiles(it.base, { "outside/private.txt": "private" });
});

afterAll(async () => {
  for (const cleanUp of cleanUps) await cleanUp();
});

const isUntouched = async () => (await it.dogged.status({ id: "r" })).status === "awaiting-approval";

test("the page is served on loopback, and may load nothing from elsewhere", async () => {
  expect(it.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[\w-]{32}\/$/);
  const { status, content, headers } = await it.ask("");
  expect([status, headers["x-content-type-options"]]).toEqual([200, "nosniff"]);
  expect(headers["content-security-policy"]).toMatch(/^default-src 'none'; script-src 'self';/);
  const linked = [...content.matchAll(/(?:src|href)="(.*?)"/g)].map(([, name]) => name);
  expect(linked).toEqual(["icon.svg", "app.css", "app.js"]);
  for (const name of linked) expect((await it.ask(name)).status).toBe(200);
  expect((await it.ask(it.root.slice(0, -1))).headers.location).toBe(it.root);
});

test("nothing is served or done without this start's token", async () => {
  const other = await startDashboard(it.dogged);
  await other.close();
  const json = { "content-type": "application/json" };
  for (const root of ["/", "//", new URL(other.url).pathname, `${it.root.slice(0, -2)}/`, `/x${it.root}`]) {
    const answers = [
      ...(await Promise.all(["", "app.js", "stream/runs"].map((path) => it.ask(root + path)))),
      await it.ask(`${root}call/cancel`, json, '{"id":"r"}'),
    ];
    for (const { status, code, content } of answers) {
      expect([status, code, content.includes(it.root)]).toEqual([401, "wrong-token", false]);
    }
  }
  expect(await isUntouched()).toBe(true);
});

test("a Host that is not loopback is refused, and a tunnel's port is not", async () => {
  for (const host of ["site.example", `site.example:${it.port}`, "127.0.0.1.site.example", "localhost@site.example"]) {
    expect(await it.call("cancel", { id: "r" }, { host })).toMatchObject({ status: 403, code: "wrong-host" });
    expect((await it.ask("", { host })).status).toBe(403);
  }
  expect((await it.ask("", { host: "localhost:4747" })).status).toBe(200);
  expect(await isUntouched()).toBe(true);
});

test("another page's Origin is refused, even on loopback", async () => {
  for (const origin of ["http://site.example", "null", `http://127.0.0.1:${it.port + 1}`, ""]) {
    expect(await it.call("cancel", { id: "r" }, { origin })).toMatchObject({ status: 403, code: "wrong-origin" });
    expect((await it.ask("stream/runs", { origin })).status).toBe(403);
  }
  expect((await it.call("graph", { id: "r" }, { origin: new URL(it.url).origin })).status).toBe(200);
  expect(await isUntouched()).toBe(true);
});

test("only the page's own calls are taken, and none can name a command", async () => {
  const json = { "content-type": "application/json" };
  const answers = await Promise.all([
    ...["goal", "run", "clear", "constructor"].map((name) => it.call(name, { id: "r" })),
    it.ask("call/cancel?id=r"),
    it.call("rerun", { parent: "r", agentCmd: "true" }),
    it.call("resume", { id: "r", checks: ["true"] }),
    it.call("cancel", { id: 7 }),
    ...["{", "null", "[]"].map((body) => it.ask("call/cancel", json, body)),
    it.call("cancel", { id: "r" }, { "content-type": "text/plain" }),
    it.call("send", { id: "r", text: "x".repeat(1024 * 1024) }),
  ]);
  expect(answers.map(({ status }) => status)).toEqual([
    404, 404, 404, 404, 404, 400, 400, 400, 400, 400, 400, 415, 413,
  ]);
  expect(await isUntouched()).toBe(true);
});

test("an artifact comes as data, without escape sequences or secrets", async () => {
  const split = `${SECRET.slice(0, 9)}\x1b[0m${SECRET.slice(9)}`;
  writeFiles(artifacts, { "notes/a.html": `<b>\x1b[31mred\x1b]0;title\x07</b> ${SECRET} ${split}` });
  const { value, headers } = await it.call("artifact", { id: "r", path: "notes/a.html" });
  expect(headers["content-type"]).toContain("application/json");
  expect(value.text).toMatch(/^<b>red<\/b> /);
  expect(value.text).not.toContain(SECRET.slice(9));
});

test("no file outside the run's artifacts is served or listed", async () => {
  const outside = join(it.base, "outside");
  writeFiles(`${artifacts}-beside`, { "private.txt": "private" });
  mkdirSync(artifacts, { recursive: true });
  symlinkSync(join(outside, "private.txt"), join(artifacts, "link.txt"));
  symlinkSync(outside, join(artifacts, "folder"));
  const paths = ["../artifacts-beside/private.txt", "../../../../../../outside/private.txt", "..", "missing"];
  for (const path of [...paths, join(outside, "private.txt"), "link.txt", "folder/private.txt"]) {
    expect(await it.call("artifact", { id: "r", path }), path).toMatchObject({ status: 404, code: "unknown-artifact" });
  }
  expect((await it.call("artifacts", { id: "r" })).content).not.toMatch(/link|private/);
  expect((await it.call("artifact", { id: "../..", path: "x" })).code).toBe("unknown-run");
  for (const path of ["../package.json", "..%2fpackage.json", "page.js", "__proto__"]) {
    expect((await it.ask(path)).status).toBe(404);
  }

  renameSync(artifacts, `${artifacts}-moved`);
  symlinkSync(outside, artifacts);
  expect((await it.call("artifact", { id: "r", path: "private.txt" })).status).toBe(404);
  expect((await it.call("artifacts", { id: "r" })).value.files).toEqual([]);
});

test("a port that is taken is a coded error", async () => {
  await expect(startDashboard(it.dogged, { port: it.port })).rejects.toMatchObject({ code: "port-unavailable" });
});
