import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { delegationTools } from "@dogged/goal-loop";
import { identifyProcess } from "@dogged/system";
import { fakeClock, type OnFinished, until } from "@dogged/testkit";
import { describe, expect, test } from "vitest";
import { openDogged } from "../src/index.js";
import { ownerProject } from "./owner-project.js";

/** An agent that writes its pid and its directory to `~/NAME.started`, and waits for `~/NAME.answer`. A task is its name. */
const PLUGIN = `
const usage = { input: 100, output: 0, cacheRead: 0, cacheWrite: 0 };
const script = 'echo "$$ $2" >> ~/$1.started; while [ -d ~ ] && [ ! -s ~/$1.answer ]; do sleep 0.05; done; cat ~/$1.answer';
export default { name: "mock", drivers: [{
  name: "mock",
  capabilities: { mcp: true, tokens: "final", cost: "none" },
  unavailable: async () => undefined,
  launch: async ({ prompt, mcpServers }) => ({
    program: "sh",
    args: ["-c", script, "sh", /^Another agent.*\\n(\\w+)$/s.exec(prompt)?.[1] ?? "worker", mcpServers?.dogged.args[1] ?? ""],
    stdin: "",
  }),
  reader() {
    let text = "";
    return { read: (line) => ((text += line), []), finish: ({ code }) => ({ outcome: code === 0 ? "ok" : "crashed", text, usage }) };
  },
}] };`;

async function goal(onFinished: OnFinished, nesting: string, request = {}) {
  const config = `agent: mock\nmaxWorkers: 1\nplugins: [./mock.mjs]\nnesting: ${nesting}`;
  const project = await ownerProject(openDogged, onFinished, {
    ".dogged/mock.mjs": PLUGIN,
    ".dogged/config.yaml": config,
  });
  const { dogged, home, read } = project;
  const done = dogged.goal({ objective: "Split it", checks: ["test -s ~/worker.answer"], id: "g", ...request });
  async function agent(name: string) {
    const [pid, directory = ""] = (await until(() => read(`${name}.started`).trim())).split(" ");
    const tools = delegationTools(directory);
    return {
      ...{ directory, tools, pid: Number(pid) },
      delegate: (task: unknown, clock?) => tools[0]?.call(directory, { task }, clock),
      answer: (text: string) => writeFileSync(join(home, `${name}.answer`), text),
      isAlive: () => identifyProcess(Number(pid)) !== undefined,
    };
  }
  return { ...project, done, agent, worker: await agent("worker") };
}

describe.concurrent("delegation", () => {
  test("is not offered unless it is enabled", async ({ onTestFinished }) => {
    const { worker, done } = await goal(onTestFinished, "{ maxSlots: 3 }");
    expect(worker.tools).toEqual([]);
    worker.answer("GOAL: complete");
    expect((await done).status).toBe("succeeded");
  });

  test("uses nested slots, refuses at once when they are full, and rolls usage up", async ({ onTestFinished }) => {
    const { worker, agent, done } = await goal(onTestFinished, "{ enabled: true }");
    const first = worker.delegate("one");
    const one = await agent("one");

    expect(one.tools).toEqual([]);
    expect(await worker.delegate("two")).toEqual({ ok: false, text: expect.stringContaining("1 of 1 nested slots") });
    expect((await worker.delegate(7))?.ok).toBe(false);
    one.answer("One is done.");
    expect(await first).toEqual({ ok: true, text: "One is done." });
    const third = worker.delegate("three");
    process.kill((await agent("three")).pid, "SIGKILL");
    expect(await third).toEqual({ ok: false, text: expect.stringContaining("did not finish") });
    worker.answer("GOAL: complete");

    expect(await done).toMatchObject({ status: "succeeded", calls: 3, tokens: 300 });
    expect(await worker.delegate("late")).toEqual({ ok: false, text: expect.stringContaining("is over") });
  });

  test("stops at the depth cap, and a dead parent's child ends and frees its slot", async ({ onTestFinished }) => {
    const { worker, agent, dogged, done } = await goal(onTestFinished, "{ enabled: true, maxSlots: 2, maxDepth: 2 }");
    const asked = worker.delegate("child");
    const child = await agent("child");
    const orphaned = child.delegate("grandchild");
    const grandchild = await agent("grandchild");
    expect(grandchild.tools).toEqual([]);

    process.kill(child.pid, "SIGKILL");

    expect([(await asked)?.ok, (await orphaned)?.ok, grandchild.isAlive()]).toEqual([false, false, false]);
    const again = [worker.delegate("left"), worker.delegate("right")];
    const delegates = [await agent("left"), await agent("right")];
    await dogged.cancel({ id: "g" });
    expect((await done).status).toBe("cancelled");
    expect(delegates.map(({ isAlive }) => isAlive())).toEqual([false, false]);
    await Promise.all(again);
  });

  test("holds delegates to the goal's budget", async ({ onTestFinished }) => {
    const { worker, done, home } = await goal(onTestFinished, "{ enabled: true }", { limits: { maxCalls: 1 } });
    expect(await worker.delegate("one")).toEqual({ ok: false, text: expect.stringContaining("budget is used up") });
    worker.answer("GOAL: complete");
    expect((await done).calls).toBe(1);
    expect(existsSync(join(home, "one.started"))).toBe(false);
  });

  test("adopts a delegate after the runner is killed, and counts each one once", async ({ onTestFinished }) => {
    const { worker, agent, dogged, done, read } = await goal(onTestFinished, "{ enabled: true }", { detach: true });
    const first = worker.delegate("one");
    (await agent("one")).answer("One is done.");
    await first;
    const clock = fakeClock();
    const second = worker.delegate("two", clock);
    const two = await agent("two");
    await until(() => clock.wakeTimes().length);
    await clock.advance(60_000);
    const id = /^Task (\w+) is not done yet/.exec((await second)?.text ?? "")?.[1];

    process.kill(Number((await done).pid), "SIGKILL");
    await dogged.wait({ id: "g" });
    const resumed = dogged.resume({ id: "g" });
    expect((await worker.delegate("three"))?.text).toContain("1 of 1 nested slots");
    two.answer("Two is done.");

    expect(await worker.tools[1]?.call(worker.directory, { id })).toEqual({ ok: true, text: "Two is done." });
    writeFileSync(join(worker.directory, "delegates", "00000000.task"), "{ torn");
    await until(() => readdirSync(join(worker.directory, "delegates")).includes("00000000.answer"));
    worker.answer("GOAL: complete");
    expect(await resumed).toMatchObject({ status: "succeeded", turns: 1, calls: 3, tokens: 300 });
    expect(["worker", "one", "two"].map((name) => read(`${name}.started`).trim().split("\n").length)).toEqual([
      1, 1, 1,
    ]);
  });
});
