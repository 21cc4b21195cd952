import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { expect, onTestFinished, test } from "vitest";
import { openDogged } from "../src/index.js";
import { formatAt } from "../src/webhook-formats.js";

/** What each service would show, or `false` where it refuses the post or would call somebody. */
const slack = (body: string) => {
  const { text } = JSON.parse(body);
  return text?.length <= 40_000 && !/<[!@]/.test(text) && text;
};
const discord = (body: string) => {
  const { content, allowed_mentions: mentions } = JSON.parse(body);
  return content?.length <= 2000 && mentions?.parse.length === 0 && content;
};
const ntfy = (body: string) => Buffer.byteLength(body) <= 4096 && !body.startsWith("{") && body;
const SERVICES: Record<string, (body: string) => string | false> = {
  "/services/T1/B2/x": slack,
  "/api/webhooks/1/x": discord,
  "/topic": ntfy,
  "/slack-proxy": slack,
  "/discord-proxy": discord,
};

test("Slack, Discord and ntfy accept a long message, which keeps its hint and mentions nobody", async () => {
  const shown: Record<string, string | false | undefined> = {};
  const server = createServer(async (request, response) => {
    const { url = "" } = request;
    shown[url] = SERVICES[url]?.(await text(request));
    response.writeHead(shown[url] ? 200 : 400).end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const notify = Object.keys(SERVICES).map((path) => ({
    webhook: origin + path,
    format: path === "/topic" ? "ntfy" : undefined,
  }));
  const [cwd, HOME] = [scratchDirectory(onTestFinished), scratchDirectory(onTestFinished)];
  const approval = `<!channel> <@U1> @everyone [docs](https://example.com) ${"語".repeat(5000)}`;
  writeFiles(cwd, {
    ".dogged/config.yaml": JSON.stringify({ notify }),
    "w.json": JSON.stringify({ nodes: { ask: { approval } } }),
  });
  const warnings: string[] = [];
  const env = { PATH: process.env.PATH, HOME, DOGGED_HOME: `${HOME}/state` };
  const dogged = await openDogged({ cwd, env, onWarning: (warning) => warnings.push(warning) });
  await dogged.run({ file: "w.json", id: "w" });
  expect(warnings).toEqual([]);
  for (const path of Object.keys(SERVICES)) {
    expect(shown[path]).toMatch(/^w awaiting-approval.*語.*\ndogged approve w ask/s);
    expect(shown[path]).not.toMatch(/@everyone|\]\(/);
  }
});

test.each([
  ["https://hooks.slack.com/services/T0/B0/x", "slack"],
  ["https://discord.com/api/v10/webhooks/1/x-y?wait=true", "discord"],
  ["https://discord.com/api/webhooks/1/x/slack", "slack"],
  ["https://ntfy.sh/topic", "ntfy"],
  ["https://ntfy.example.com/topic", "ntfy"],
  ["https://example.com/ntfy/hook", "json"],
])("%s takes the format %s", (url, format) => {
  expect(formatAt(new URL(url))).toBe(format);
});
