import { readdirSync, readFileSync } from "node:fs";
import { openDogged } from "@dogged/sdk";
import { until } from "@dogged/testkit";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { describe, expect, test } from "vitest";
import { BINARY } from "../../../apps/cli/test/harness.js";
import { soakProject } from "./soak-project.js";

test("the plugin is written against the plugin entry alone", () => {
  const folder = new URL("../src/", import.meta.url);
  const files = readdirSync(folder).filter((name) => !name.startsWith("own-"));
  const imports = files.flatMap((name) => readFileSync(new URL(name, folder), "utf8").match(/"@dogged\/.*"/g) ?? []);
  expect([...new Set(imports)]).toEqual(['"@dogged/core/plugin"']);
});

describe.concurrent("the example's run kind", () => {
  test("is started, amended and steered from the CLI, and every command on runs knows it", async (context) => {
    const it = soakProject(context.onTestFinished, {
      notify: { command: 'echo "$DOGGED_NOTIFY_STATUS" >> "$STAGE/told"' },
    });
    const started = await it.run(["soak", "--rounds", "3", "--id", "s"]);
    expect([started.code, started.stdout]).toEqual([3, expect.stringMatching(/a round failed.*s blocked/s)]);
    expect((await it.run(["status", "s"])).stdout).toMatch(/progress +rounds: 2\/3/);

    expect((await it.run(["resume", "s", "--rounds", "4"])).code).toBe(3);
    const refused = await it.run(["excuse", "s", "--reason", "x", "--json"], { env: { DOGGED_RUN_ID: "s" } });
    expect(refused.json().error.code).toBe("not-for-workers");
    expect((await it.run(["excuse", "last", "--reason", "a known flake"])).stdout).toBe("Excused. s goes on.\n");
    expect((await it.run(["wait", "s"])).stdout).toMatch(/s succeeded.*excused +round 2: a known flake/s);

    expect(it.lines("starts")).toEqual(["round-1", "round-2", "round-3", "round-4"]);
    const { steps } = await it.json("report", "s");
    expect(Object.values(steps).map(({ status }) => status)).toEqual(["succeeded", "failed", "succeeded", "succeeded"]);
    expect((await it.run(["diff", "s", "round-3"])).stdout).toContain("+round-3");
    await until(() => it.lines("told").length === 3);
    expect(it.lines("told")).toEqual(["blocked", "blocked", "succeeded"]);
  });

  test("has tools over MCP, apart from what only a person may do", async ({ onTestFinished }) => {
    const it = soakProject(onTestFinished);
    const client = new Client({ name: "test", version: "1" });
    const server = { command: process.execPath, args: [BINARY, "mcp"], cwd: it.root, env: it.env };
    await client.connect(new StdioClientTransport(server));
    onTestFinished(() => client.close());
    const call = async (name: string, args = {}) =>
      (await client.callTool({ name: `dogged_${name}`, arguments: args })).content[0].text;

    const tools = new Map((await client.listTools()).tools.map(({ name, inputSchema }) => [name, inputSchema]));
    expect(tools.get("dogged_soak").properties.rounds).toMatchObject({ type: "integer", default: 10 });
    expect(tools.get("dogged_resume").properties).toHaveProperty("rounds");
    expect(tools.has("dogged_excuse")).toBe(false);

    expect(await call("soak", { rounds: 0 })).toMatch(/^invalid-input: rounds/);
    expect(await call("soak", { rounds: 1, requestKey: "k" })).toMatch(/^Started soak-/);
    expect(await call("wait")).toMatch(/succeeded: Soak .*\[rounds: 1\/1\]/);
    expect(await call("soak", { rounds: 1, requestKey: "k" })).toContain("nothing new was started");
    expect(it.lines("starts")).toEqual(["round-1"]);
  });

  test("has methods in the SDK, and forms on the dashboard's server", async ({ onTestFinished }) => {
    const it = soakProject(onTestFinished);
    const dogged = await openDogged({ cwd: it.root, env: it.env });
    const ui = it.start(["ui", "--json"]);
    await until(() => ui.output.stdout.endsWith("}\n"));
    const post = async (path: string, body = {}) => {
      const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
      return (await fetch(JSON.parse(ui.output.stdout).url + path, request)).json();
    };

    expect((await post("form/soak", { rounds: "many" })).error.message).toBe(
      "rounds: Expected a whole number, 1 or more.",
    );
    const { run: id } = (await post("form/soak", { rounds: "2", "limits.maxTime": "1h" })).value;
    const blocked = await dogged.wait({ id });
    expect(blocked).toMatchObject({
      limits: { maxTimeMs: 3_600_000 },
      overview: { actions: ["resume", "cancel", "excuse"] },
    });
    await dogged.excuse({ id, reason: "flaky" });
    expect((await dogged.wait({ id })).status).toBe("succeeded");
  });
});
