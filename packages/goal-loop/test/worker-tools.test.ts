import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { describe, expect, it } from "vitest";
import { workerTools } from "../src/index.js";
import { calls, createWorld, FIX } from "./support/world.js";

const HELD = "hold $CALL; echo Done.";

/** Starts the server that the agent was given, as the agent would. */
async function connect(t, world, call) {
  await world.reached(String(call));
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport(world.request(call).mcpServers.dogged));
  t.onTestFinished(() => client.close());
  const use = async (name, args = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: args });
    return { ok: !isError, text: content[0].text };
  };
  return { use, names: (await client.listTools()).tools.map(({ name }) => name) };
}

/** The same tools, as a host that does not speak MCP has them. */
async function inProcess(world, call, id = "g") {
  await world.reached(id === "g" ? String(call) : id);
  const directory = world.request(call, id).mcpServers.dogged.args.at(-1);
  const tools = workerTools(directory);
  return (name, args = {}) => tools.find((tool) => tool.name === name).call(directory, args);
}

describe.concurrent("the worker's tools", () => {
  it("read the goal, report, claim and block over MCP; a call from an earlier turn changes nothing", async (t) => {
    const world = await createWorld(t);
    const goal = await world.start(calls(HELD, HELD, `${FIX}; ${HELD}`), { agent: "able" });
    const first = await connect(t, world, 1);
    expect(first.names).toEqual(["get_goal", "report_goal_progress", "complete_goal", "block_goal"]);
    expect(await first.use("complete_goal", { summary: "No evidence." })).toMatchObject({ ok: false });
    await first.use("report_goal_progress", { summary: "Read the test.", nextStep: "Guess." });
    expect(await first.use("complete_goal", { summary: "Guessed.", evidence: "A hunch." })).toMatchObject({ ok: true });
    expect(await world.events("goal.checks-started")).toHaveLength(1);
    world.open("1");

    const second = await connect(t, world, 2);
    expect(world.prompt(2)).toContain("- Read the test. Next: Guess.");
    expect(JSON.parse((await second.use("get_goal")).text)).toMatchObject({
      contract: { objective: "Make the answer 42.", checks: ["sh check.sh"], limits: { maxTurns: 50 } },
      counters: { turns: 2, rejections: 1 },
      verificationAttempts: [{ summary: "Guessed.", evidence: "A hunch.", checks: [{ exitCode: 3 }] }],
    });
    await second.use("block_goal", { reason: "No idea.", needed: "A number." });
    expect(await first.use("complete_goal", { summary: "Late.", evidence: "None." })).toMatchObject({ ok: false });
    world.open("2");
    expect(await goal.done).toMatchObject({
      rejections: 1,
      message: "The agent needs you: No idea.\nNeeded: A number.",
    });

    const resumed = await world.restart();
    (await inProcess(world, 3))("complete_goal", { summary: "Wrote 42.", evidence: "cat shows it." });
    expect(await second.use("block_goal", { reason: "Late." })).toMatchObject({ ok: false });
    world.open("3");
    expect(await resumed.done).toMatchObject({ status: "succeeded", lastClaim: { evidence: "cat shows it." } });
  });

  it("belong to one goal, and one whose block tool only gives errors is stopped all the same", async (t) => {
    const world = await createWorld(t);
    const readOnly = { agent: "able", readOnly: true, checks: [], limits: { maxNoProgress: 1 } };
    const goal = await world.start(calls(HELD, "echo May I?"), readOnly);
    const other = await world.start("hold other; echo Done.", { id: "other", ...readOnly });
    expect((await inProcess(world, 1))("block_goal", { why: "Wrong field." })).toMatchObject({ ok: false });
    (await inProcess(world, 1, "other"))("complete_goal", { summary: "Mine.", evidence: "Here." });
    for (const name of ["1", "other"]) world.open(name);
    expect(await other.done).toMatchObject({ status: "succeeded" });
    expect(await goal.done).toMatchObject({ reason: "no-progress", message: expect.stringContaining("May I?") });
  });

  it("let a read-only worker save artifacts, and nothing outside its folder", async (t) => {
    const world = await createWorld(t);
    const goal = await world.start(calls("exit 9", "hold 2; claim"), {
      agent: "able",
      readOnly: true,
      checks: ["test -s a/report.md"],
    });
    const use = await inProcess(world, 2);
    expect(JSON.parse(use("get_goal").text).lastError).toContain("exit code 9");
    const { artifacts } = await world.runtime.status("g");
    world.sh(`ln -s '${world.root}' '${artifacts}/link'`);
    for (const name of [
      "../out.md",
      join(world.root, "out.md"),
      "a/../../out.md",
      "link/out.md",
      "link/new/out.md",
      "a/",
    ]) {
      expect([name, use("save_artifact", { name, content: "x" }).ok]).toEqual([name, false]);
    }
    expect(world.sh("ls")).toBe("answer.txt\ncheck.sh\ntest\n");
    expect(use("save_artifact", { name: "a/report.md", content: "Found it." })).toMatchObject({ ok: true });
    for (const name of ["a", "a/report.md/below"]) expect(use("save_artifact", { name, content: "x" }).ok).toBe(false);
    world.open("2");
    expect(await goal.done).toMatchObject({ status: "succeeded" });
    expect(readFileSync(join(artifacts, "a/report.md"), "utf8")).toBe("Found it.");
  });
});
