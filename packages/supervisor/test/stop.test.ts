import { existsSync } from "node:fs";
import { join } from "node:path";
import { identifyProcess, systemClock } from "@dogged/system";
import { until, writeFiles } from "@dogged/testkit";
import { afterAll, expect, test } from "vitest";
import { createSupervisor, inspectProcess, type ProcessSpec } from "../src/index.js";
import { HOLD, inOwnSession, isAlive, neverStart, rig } from "./rig.js";

const supervisor = createSupervisor();
afterAll(() => supervisor.close());

const SLEEPER = "echo $$ > child; exec sleep 300";
const FOREVER = 600_000;

function start(directory: string, spec: ProcessSpec) {
  const controller = new AbortController();
  const result = supervisor.run(directory, spec, { signal: controller.signal });
  return (reason?: unknown) => {
    controller.abort(reason);
    return result;
  };
}

test("the stop reason is on disk before the signal, and a later run sees it", async () => {
  const { directory, sh, read, processIn } = rig();
  const script = `trap 'cat steps/one/stop.json > found; exit 5' TERM; echo $$ > child; ${HOLD}`;
  const stop = start(directory, sh(script, { graceMs: FOREVER }));
  await processIn("child");
  const result = await stop("pause");
  expect(result).toMatchObject({ outcome: "stopped", exitCode: 5, stopReason: "pause" });
  expect(read("found")).toContain("pause");
  expect(await supervisor.run(directory, neverStart, { signal: AbortSignal.abort("cancel") })).toEqual(result);
});

test("a process that ignores SIGTERM is killed after the grace", async () => {
  const { directory, sh, processIn } = rig();
  const stop = start(directory, sh(`trap '' TERM; ${SLEEPER}`, { graceMs: 30 }));
  await processIn("child");
  const result = await stop(new Error("not a string"));
  expect(result).toMatchObject({ outcome: "stopped", signal: "SIGKILL" });
  expect(result).not.toHaveProperty("stopReason");
});

test("a suspended process under a suspended keeper still gets its SIGTERM", async () => {
  const { directory, sh, processIn, keeper, ...more } = rig();
  const controller = new AbortController();
  const run = more.supervisor().run(directory, sh(SLEEPER, { graceMs: FOREVER }), { signal: controller.signal });
  for (const { pid } of [await processIn("child"), await keeper()]) process.kill(pid, "SIGSTOP");
  controller.abort();
  expect(await run).toMatchObject({ outcome: "stopped", signal: "SIGTERM" });
});

test("a timeout ends the process", async () => {
  const { directory, sh } = rig();
  expect(await supervisor.run(directory, sh("sleep 300", { timeoutMs: 20 }))).toMatchObject({ outcome: "timeout" });
});

test("a suspension that is longer than the timeout does not use it up", async () => {
  const { cwd, directory, sh, processIn, keeper, ...more } = rig();
  const run = more.supervisor().run(directory, sh(`echo $$ > child; ${HOLD}`, { timeoutMs: 5000 }));
  const tree = [await processIn("child"), await keeper()];
  for (const { pid } of tree) process.kill(pid, "SIGSTOP");
  writeFiles(cwd, { released: "" });
  await systemClock.sleep(5100);
  for (const { pid } of tree.reverse()) process.kill(pid, "SIGCONT");
  const { outcome, workedMs, startedAt, endedAt } = await run;
  expect(outcome).toBe("exited");
  expect(workedMs).toBeLessThan(endedAt - startedAt - 3000);
});

test("a stop reaches a descendant in another session", async () => {
  const { directory, sh, processIn } = rig();
  const stop = start(directory, sh(inOwnSession("far", "exec sleep 300")));
  const far = await processIn("far");
  await stop();
  expect(isAlive(far)).toBe(false);
});

test("what a process leaves behind is ended before its result", async () => {
  const { directory, sh, read } = rig();
  const script = "trap '' TERM; sleep 300 >/dev/null 2>&1 & echo $! > left";
  expect(await supervisor.run(directory, sh(script, { graceMs: 30 }))).toMatchObject({
    outcome: "exited",
    exitCode: 0,
  });
  expect(identifyProcess(Number(read("left")))).toBeUndefined();
});

test("a daemon that was seen before its parent exited is ended", async () => {
  const { cwd, directory, sh, processIn, seen } = rig();
  const exitOnRelease = 'setInterval(() => require("fs").existsSync("released") && process.exit(), 10)';
  const run = supervisor.run(directory, sh(inOwnSession("daemon", "exec sleep 300", exitOnRelease)));
  const daemon = await processIn("daemon");
  await seen(daemon);
  writeFiles(cwd, { released: "" });
  expect(await run).toMatchObject({ outcome: "exited" });
  expect(isAlive(daemon)).toBe(false);
});

test.each([
  ["keeps forking", "i=0; while [ $((i += 1)) -lt 2000 ]; do sleep 300 & echo $! >> pids; done; wait"],
  ["forks and exits in a chain", 'echo $$ >> pids; [ "$1" -gt 5000 ] || sh ./script $(($1 + 1)) &'],
])("a tree that %s does not escape", async (_, script) => {
  const { cwd, directory, sh, read } = rig();
  writeFiles(cwd, { script });
  const stop = start(directory, sh("trap '' TERM; sh ./script 0; sleep 300", { graceMs: 10 }));
  await until(() => read("pids").split("\n").length > 20);
  await stop();
  const pids = read("pids");
  expect(pids.trim().split("\n").map(Number).filter(identifyProcess)).toEqual([]);
  await supervisor.run(join(cwd, "later"), sh("true"));
  expect(read("pids")).toBe(pids);
});

test("stopping one process leaves its keeper's others alone", async () => {
  const { cwd, directory, sh, processIn } = rig();
  const stop = start(directory, sh(SLEEPER));
  await processIn("child");
  const other = supervisor.run(join(cwd, "other"), sh(`echo $$ > neighbour; ${HOLD}`));
  await processIn("neighbour");
  await stop();
  writeFiles(cwd, { released: "" });
  expect(await other).toMatchObject({ outcome: "exited", exitCode: 0 });
});

test("an abort before the start voids the directory for good", async () => {
  const { directory } = rig();
  const result = await supervisor.run(directory, neverStart, { signal: AbortSignal.abort("cancel") });
  expect(result).toMatchObject({ outcome: "stopped", exitCode: null, signal: null, stopReason: "cancel" });
  expect(await supervisor.run(directory, neverStart)).toEqual(result);
});

test("an abort while the spec is prepared starts nothing", async () => {
  const { directory, sh } = rig();
  const controller = new AbortController();
  const spec = async () => {
    controller.abort();
    return sh("true");
  };
  expect(await supervisor.run(directory, spec, { signal: controller.signal })).toMatchObject({ outcome: "stopped" });
  expect(existsSync(join(directory, "stdout"))).toBe(false);
});

test("a caller whose beforeAct rejects starts, voids and stops nothing", async () => {
  const { cwd, directory, sh, processIn } = rig();
  const beforeAct = () => Promise.reject(new Error("deposed"));
  const signal = AbortSignal.abort();
  await expect(supervisor.run(directory, sh("true"), { beforeAct })).rejects.toThrow("deposed");
  await expect(supervisor.run(directory, sh("true"), { beforeAct, signal })).rejects.toThrow("deposed");
  expect(await inspectProcess(directory)).toEqual({ state: "absent" });

  const run = supervisor.run(directory, sh(`echo $$ > child; ${HOLD}`));
  await processIn("child");
  await expect(supervisor.run(directory, neverStart, { beforeAct, signal })).rejects.toThrow("deposed");
  expect(existsSync(join(directory, "stop.json"))).toBe(false);
  writeFiles(cwd, { released: "" });
  expect(await run).toMatchObject({ outcome: "exited", exitCode: 0 });
});

test("detaching wins over a stop, and leaves the process running", async () => {
  const { cwd, directory, sh, processIn } = rig();
  const controller = new AbortController();
  const { signal } = controller;
  const run = supervisor.run(directory, sh(`echo $$ > child; ${HOLD}`), { signal, detach: signal });
  await processIn("child");
  controller.abort("let go");
  await expect(run).rejects.toBe("let go");
  const onAdopt = () => writeFiles(cwd, { released: "" });
  expect(await supervisor.run(directory, neverStart, { onAdopt })).toMatchObject({ outcome: "exited", exitCode: 0 });
});
