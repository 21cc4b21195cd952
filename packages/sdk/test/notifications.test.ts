import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { open } from "./upkeep-project.js";

describe.concurrent("notifications", () => {
  test("go to a command and a webhook, with retries, as text", async ({ onTestFinished }) => {
    const bodies: unknown[] = [];
    const server = createServer(async (request, response) => {
      bodies.push(await json(request));
      response.writeHead(bodies.length < 3 ? 503 : 200).end();
    }).listen(0, "127.0.0.1");
    await once(server, "listening");
    onTestFinished(() => void server.close().closeAllConnections());
    const config =
      'notify:\n  - command: echo "$DOGGED_NOTIFY_TEXT" >> "$HOME/told"\n  - { webhook: $HOOK, on: blocked }\n';
    const hook = { HOOK: `http://127.0.0.1:${(server.address() as AddressInfo).port}/` };
    const { goal, dogged, home, warnings } = await open(onTestFinished, { ".dogged/config.yaml": config }, hook);
    await goal("g", "echo 'GOAL: blocked $(touch pwned)'");
    await dogged.cancel({ id: "g" });
    expect(readFileSync(join(home, "told"), "utf8")).toMatch(
      /^g blocked: work\n.*\$\(touch pwned\)\n.*\ng cancelled: work\n$/,
    );
    expect(bodies).toEqual(
      Array(3).fill(expect.objectContaining({ id: "g", status: "blocked", reason: "agent-blocked" })),
    );
    expect(warnings).toEqual([]);
  });

  test("sign in with a webhook's password, and never quote its URL", async ({ onTestFinished }) => {
    const seen: unknown[] = [];
    const server = createServer((request, response) => {
      seen.push([request.url, request.headers.authorization]);
      response.end();
    }).listen(0, "127.0.0.1");
    await once(server, "listening");
    onTestFinished(() => void server.close().closeAllConnections());
    const { port } = server.address() as AddressInfo;
    const files = { ".dogged/config.yaml": "notify: [{ webhook: $GOOD }, { webhook: $BAD }]" };
    const hooks = { GOOD: `http://me:p%40ss@127.0.0.1:${port}/in`, BAD: "http://127.0.0.1:port/private" };
    const { finish, warnings } = await open(onTestFinished, files, hooks);
    await finish("g");
    expect(seen).toEqual([["/in", `Basic ${btoa("me:p@ss")}`]]);
    expect(warnings).toEqual(["The notification webhook failed three times: $BAD does not hold an http or https URL."]);
  });

  test("announce an approval once, while other nodes still work", async ({ onTestFinished }) => {
    const { dogged, home } = await open(onTestFinished, {
      ".dogged/config.yaml": 'notify:\n  - command: echo "$DOGGED_NOTIFY_TEXT" >> "$HOME/told"',
      "w.yaml": `nodes:\n  ask: { approval: Ship it? }\n  slow: { run: 'until [ -e "$HOME/told" ]; do sleep 0.02; done', timeout: 10m }`,
    });
    expect((await dogged.run({ file: "w.yaml", id: "w" })).nodes).toMatchObject({ slow: { status: "succeeded" } });
    expect(readFileSync(join(home, "told"), "utf8")).toMatch(/^w awaiting-approval: w\nask: Ship it\?\n[^\n]*\n$/);
  });

  test("cannot fail a run", async ({ onTestFinished }) => {
    const { finish, warnings } = await open(onTestFinished, { ".dogged/config.yaml": "notify: { command: exit 9 }" });
    expect((await finish("g")).status).toBe("succeeded");
    expect(warnings).toEqual(["The notification command failed three times: it exited with code 9."]);
  });
});
