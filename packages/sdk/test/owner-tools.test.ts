import { appendFileSync, rmSync } from "node:fs";
import { runPaths } from "@dogged/core";
import { type OnFinished, until } from "@dogged/testkit";
import { describe, expect, test } from "vitest";
import { inputJsonSchema, type OwnerContext, openDogged, ownerTools } from "../src/index.js";
import { GOAL, ownerProject } from "./owner-project.js";

async function host(onFinished: OnFinished, files = {}) {
  const project = await ownerProject(openDogged, onFinished, files);
  const call = (name: string, args: unknown = {}, context: Partial<OwnerContext> = {}) => {
    const tool = ownerTools.find((known) => known.name === `dogged_${name}`);
    if (!tool) throw new Error(name);
    return tool.call(args, { dogged: project.dogged, chat: "a", ...context });
  };
  return { ...project, call };
}

const refused = (code: string) => ({ isError: true, data: { error: { code } } });

describe.concurrent("the owner tools", () => {
  test("pass on what a resume warns of, and point from a failed run to its rerun", async ({ onTestFinished }) => {
    const { call, dogged, cwd } = await host(onTestFinished, { "w.yaml": "nodes:\n  a: { run: 'false' }\n" });
    await dogged.run({ file: "w.yaml", id: "r" });
    appendFileSync(`${cwd}/w.yaml`, "# edited\n");
    expect((await call("resume", { id: "r" })).text).toMatch(/\nWarning: .*w\.yaml has changed/);
    await dogged.wait({ id: "r" });
    await dogged.rerun({ parent: "r", id: "again" });
    expect((await call("status", { id: "r" })).text).toContain("Next: it was rerun as again.");
  });

  test("refuse bad arguments by name, and start nothing", async ({ onTestFinished }) => {
    const { call, dogged } = await host(onTestFinished);
    for (const [name, args, culprit] of [
      ["goal", { objective: 7 }, "objective"],
      ["goal", { ...GOAL, checks: "npm test" }, "checks"],
      ["goal", { ...GOAL, labels: { chat: "b" } }, "labels"],
      ["goal", { ...GOAL, limits: { maxTime: "soon" } }, "limits.maxTime"],
      ["goal", "tidy up", "expected object"],
      ["wait", { timeout: "25h" }, "at most 24h"],
    ] as const) {
      expect(await call(name, args)).toMatchObject({
        ...refused("invalid-input"),
        text: expect.stringContaining(culprit),
      });
    }
    expect(await call("wait", { id: "nope", timeout: null })).toMatchObject(refused("unknown-run"));
    expect(await dogged.list({})).toEqual([]);
    for (const tool of ownerTools) expect(inputJsonSchema(tool)).toMatchObject({ additionalProperties: false });
  });

  test("do nothing for a worker", async ({ onTestFinished }) => {
    const { cwd, env } = await host(onTestFinished);
    const dogged = await openDogged({ cwd, env: { ...env, DOGGED_RUN_ID: "other" } });
    for (const tool of ownerTools)
      expect(await tool.call({}, { dogged, chat: "a" })).toMatchObject(refused("not-for-workers"));
  });

  test("start one run for a request key, also for repeats at the same moment", async ({ onTestFinished }) => {
    const { call, dogged, answer, starts, started } = await host(onTestFinished);
    const request = { ...GOAL, requestKey: "k" };
    const context = { labels: { host: "mock" }, prepareGoal: (goal) => ({ ...goal, model: "m9" }) };

    const [first, second] = await Promise.all([call("goal", request, context), call("goal", request, context)]);

    expect(first.data).toMatchObject({ status: "running", id: second.data.id });
    expect([first, second].filter(({ data }) => data.repeated)).toHaveLength(1);
    expect(await call("goal", { ...request, objective: "Other" })).toMatchObject(refused("request-key-reused"));
    await started();
    answer();
    expect((await call("wait")).text).toMatch(/succeeded.*All tidy.*Check passed: test -s.*Artifacts: \//s);
    expect((await call("goal", { requestKey: "k", ...GOAL })).data).toMatchObject({
      repeated: true,
      status: "succeeded",
    });
    expect(await dogged.list({})).toMatchObject([{ model: "m9", labels: { chat: "a", host: "mock" } }]);
    expect(starts()).toHaveLength(1);
  });

  test("keep a chat to its own runs unless it names another", async ({ onTestFinished }) => {
    const { call, drive, started } = await host(onTestFinished);
    const runs = [];
    for (const [chat, id] of [
      ["a", "a1"],
      ["b", "b1"],
      [undefined, "cli"],
      ["a", "a2"],
    ] as const) {
      runs.push(drive(chat, id));
      await until(async () => !(await call("status", { id })).isError);
    }
    await started();

    expect((await call("list")).data.runs).toMatchObject([{ id: "a2" }, { id: "a1" }]);
    expect((await call("list", { all: true })).data.total).toBe(4);
    expect((await call("status", { id: "last" }, { chat: "b" })).data.id).toBe("b1");
    for (const chat of [undefined, "", "c"]) {
      expect((await call("list", {}, { chat })).data.total).toBe(0);
      expect(await call("cancel", {}, { chat })).toMatchObject(refused("no-run"));
    }
    expect((await call("cancel")).data).toMatchObject({ id: "a1", status: "cancelled" });
    expect((await call("pause")).data).toMatchObject({ id: "a2", status: "paused" });
    expect((await call("clear")).data).toEqual({ id: "a2", cleared: true });
    expect(await call("cancel")).toMatchObject(refused("no-run"));
    for (const id of ["b1", "cli"]) expect((await call("cancel", { id })).data.status).toBe("cancelled");
    await Promise.all(runs);
  });

  test("bound a wait, and release it without leaking into the next", async ({ onTestFinished }) => {
    const { call, drive, started, answer, starts } = await host(onTestFinished);
    const run = drive("a", "g");
    await started();
    const release = new AbortController();

    const released = await call("wait", {}, { signal: release.signal, onProgress: () => release.abort() });
    const early = await call("wait", {}, { signal: AbortSignal.abort() });

    for (const { data } of [released, early]) expect(data).toMatchObject({ status: "running", detached: true });
    expect((await call("wait", { timeout: "20ms" })).data).toMatchObject({ status: "running", timedOut: true });
    expect((await call("wait", {}, { waitMs: 20 })).data.timedOut).toBe(true);
    const last = await call("wait", {}, { onProgress: () => answer() });
    expect(last.data.status).toBe("succeeded");
    expect(last.data).not.toHaveProperty("detached");
    expect(starts()).toHaveLength(1);
    await run;
  });

  test("say what a blocked goal needs, pass an answer on once, and show a bounded transcript", async ({
    onTestFinished,
  }) => {
    const { call, drive, answer, read, started } = await host(onTestFinished);
    answer(`${"noise ".repeat(3000)}\n\x1b[31mGOAL: blocked Which colour?`);
    await drive("a", "g");

    const { text } = await call("status");
    expect(text).toMatch(/g blocked.*Which colour\?.*dogged_send/s);
    expect(text).not.toContain("\x1b");
    expect(text.length).toBeLessThan(5000);
    const logs = await call("logs", { maxChars: 300 });
    expect(logs).toMatchObject({ text: expect.stringContaining("Which colour?"), data: { truncated: true } });
    expect(logs.text.length).toBeLessThanOrEqual(300);
    const [three, all] = [await call("logs", { last: 3 }), await call("logs", { last: 500 })];
    expect(three.text.match(/^\[/gm)).toHaveLength(3);
    expect(all.text.endsWith(three.text)).toBe(true);
    expect(all.text.match(/noise/g)?.length).toBeGreaterThanOrEqual(3000);
    answer("");
    for (const _ of [1, 2]) await call("send", { text: "Use teal.", requestKey: "k" });
    await started(2);
    expect((await call("status")).text).not.toContain("noise");
    answer();
    expect((await call("wait")).data.status).toBe("succeeded");
    expect(read("prompts").match(/Use teal/g)).toHaveLength(1);
  });

  test("leave progress with the run when its runner and its chat are gone", async ({ onTestFinished }) => {
    const node = (name: string, more = "") => `  ${name}: { run: echo ${name} >> ~/steps${more} }\n`;
    const flow = `name: f\nnodes:\n${node("one")}${node("two", ", needs: [one]")}  three: { run: sh ~/worker.sh, needs: [two] }`;
    const { call, dogged, started, answer, read } = await host(onTestFinished, { "f.yaml": flow });
    const id = String((await call("run", { workflow: "f.yaml" })).data.id);
    await started();

    process.kill(Number((await dogged.status({ id })).pid), "SIGKILL");
    expect((await call("wait")).data.status).toBe("interrupted");
    expect(await call("resume", {}, { chat: "replacement" })).toMatchObject(refused("no-run"));
    answer();

    expect((await dogged.resume({ id })).status).toBe("succeeded");
    expect(read("steps")).toBe("one\ntwo\n");
    rmSync(runPaths(dogged.runtime.host.project, id).journal, { recursive: true });
    expect((await call("resume", { id })).isError).toBe(true);
    expect(read("steps")).toBe("one\ntwo\n");
  });

  test("plan a rerun, and start it once", async ({ onTestFinished }) => {
    const flow = "name: f\nnodes:\n  one: { run: echo one >> ~/steps }\n  two: { run: test -s ~/go, needs: [one] }";
    const { call, dogged, answer, read } = await host(onTestFinished, { "f.yaml": flow });
    await dogged.run({ file: "f.yaml", id: "first", labels: { chat: "a" } });
    expect((await call("status")).text).toContain("Node two failed");
    expect((await call("rerun", { plan: true })).text).toContain("Runs again: two\nReused: one");
    answer();

    const results = await Promise.all([1, 2].map(() => call("rerun", { requestKey: "k" })));

    const { data } = await call("wait");
    expect(data.status).toBe("succeeded");
    for (const result of [...results, await call("rerun", { requestKey: "k" })]) expect(result.data.id).toBe(data.id);
    expect(read("steps")).toBe("one\n");
  });
});
