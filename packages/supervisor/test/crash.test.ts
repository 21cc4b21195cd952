import { spawn } from "node:child_process";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { currentProcess, identifyProcess } from "@dogged/system";
import { fakeClock, until, writeFiles } from "@dogged/testkit";
import { expect, test, vi } from "vitest";
import { inspectProcess, type ProcessSpec } from "../src/index.js";
import { forkCount } from "../src/pid-counter.js";
import { HOLD, inOwnSession, isAlive, kill, neverStart, rig } from "./rig.js";

const SLEEPER = "echo $$ > child; exec sleep 300";
// Only Linux can prove that the session of a dead child is still its own.
const LINGER = process.platform === "linux" ? "" : "wait";

/** Starts a process, waits for the file `child`, and kills its keeper with nobody watching. */
async function orphan(world: ReturnType<typeof rig>, spec: ProcessSpec, beforeKill = async () => undefined as unknown) {
  const supervisor = world.supervisor();
  const run = supervisor.run(world.directory, spec);
  const [child, keeper] = [await world.processIn("child"), await world.keeper()];
  await supervisor.close();
  await expect(run).rejects.toThrow("closed");
  await beforeKill();
  await kill(keeper);
  return child;
}

function forgeLedger(directory: string, keeper: object, ...records: object[]) {
  const claim = { type: "claim", format: 1, keeper: { ...currentProcess(), ...keeper }, graceMs: 0, at: 1 };
  writeFiles(directory, { "process.jsonl": [claim, ...records].map((record) => JSON.stringify(record)).join("\n") });
}

test.each(["SIGKILL", "SIGINT"])("after %s to the caller's group, the process is adopted", async (signal) => {
  const { cwd, directory, sh, read, caller, processIn, supervisor } = rig();
  const first = caller(sh(`echo start >> starts; echo one; echo $$ > child; ${HOLD}; echo two`));
  await processIn("child");
  process.kill(-first.identity.pid, signal);
  // The caller's pipes close, so the keeper holds none of them.
  await first.closed;
  expect(await inspectProcess(directory)).toEqual({ state: "running" });

  const lines: string[] = [];
  const onAdopt = vi.fn(() => writeFiles(cwd, { released: "" }));
  const result = await supervisor().run(directory, neverStart, { onAdopt, onStdoutLine: (line) => lines.push(line) });
  expect(result).toMatchObject({ outcome: "exited", exitCode: 0 });
  expect([lines, read("starts"), onAdopt.mock.calls.length]).toEqual([["one", "two"], "start\n", 1]);
});

test("a successor can stop the process of a dead caller", async () => {
  const { directory, sh, caller, processIn, supervisor } = rig();
  const first = caller(sh(SLEEPER));
  const child = await processIn("child");
  await kill(first.identity);
  const result = await supervisor().run(directory, neverStart, { signal: AbortSignal.abort("cancel") });
  expect(result).toMatchObject({ outcome: "stopped", stopReason: "cancel", signal: "SIGTERM" });
  expect(isAlive(child)).toBe(false);
});

test("the keeper enforces the timeout with no caller alive, and then exits", async () => {
  const { directory, sh, caller } = rig();
  const first = caller(sh("trap '' TERM; sleep 300", { timeoutMs: 300, graceMs: 0 }));
  await until(async () => (await inspectProcess(directory)).state !== "absent");
  await kill(first.identity);
  await until(async () => (await inspectProcess(directory)).state === "finished");
  expect(await inspectProcess(directory)).toMatchObject({ result: { outcome: "timeout" } });
  const { keeper } = JSON.parse(readFileSync(join(directory, "process.jsonl"), "utf8").split("\n")[1] ?? "");
  await until(() => !isAlive(keeper));
});

test.each([
  ["starts it", undefined, "successor\n"],
  ["voids it", AbortSignal.abort(), ""],
])("a request still in a keeper's pipe starts nothing once a successor %s", async (_, signal, starts) => {
  const { cwd, directory, sh, read, processIn, supervisor } = rig();
  const first = supervisor();
  await first.run(join(cwd, "warm"), sh("echo $PPID > keeper"));
  const keeper = await processIn("keeper");
  process.kill(keeper.pid, "SIGSTOP");
  const beforeAct = vi.fn();
  const run = first.run(directory, sh("echo first >> starts"), { beforeAct });
  await until(() => beforeAct.mock.calls.length);
  await new Promise(setImmediate);
  await first.close();
  await expect(run).rejects.toThrow("closed");

  await supervisor().run(directory, sh("echo successor >> starts"), { signal });
  process.kill(keeper.pid, "SIGCONT");
  await until(() => !isAlive(keeper));
  expect(read("starts")).toBe(starts);
});

test("when its keeper dies, a process is ended and lost, and later runs get a new keeper", async () => {
  const { cwd, directory, sh, processIn, keeper, ...more } = rig();
  const supervisor = more.supervisor();
  const run = supervisor.run(directory, sh(SLEEPER));
  const child = await processIn("child");
  await kill(await keeper());
  const result = await run;
  expect(result).toMatchObject({ outcome: "lost", exitCode: null });
  expect(isAlive(child)).toBe(false);
  expect(await supervisor.run(directory, neverStart)).toEqual(result);
  expect(await supervisor.run(join(cwd, "next"), sh("true"))).toMatchObject({ exitCode: 0 });
});

test("a request that dies with its keeper goes to the next one", async () => {
  const { cwd, directory, sh, processIn, ...more } = rig();
  const supervisor = more.supervisor();
  await supervisor.run(join(cwd, "warm"), sh("echo $PPID > keeper"));
  const keeper = await processIn("keeper");
  const beforeAct = vi.fn(async () => undefined).mockImplementationOnce(async () => void process.kill(keeper.pid, 9));
  const spec = vi.fn(async () => sh("true"));
  expect(await supervisor.run(directory, spec, { beforeAct })).toMatchObject({ outcome: "exited" });
  expect(spec).toHaveBeenCalledOnce();
});

test("with keeper and child dead, a grandchild in another session keeps it running until it is ended", async () => {
  const world = rig();
  const spec = world.sh(`echo $$ > child; exec ${inOwnSession("far", "exec sleep 300")}`);
  await kill(await orphan(world, spec, async () => world.seen(await world.processIn("far"))));
  const far = await world.processIn("far");
  expect(await inspectProcess(world.directory)).toEqual({ state: "running" });
  expect(await world.supervisor().run(world.directory, neverStart)).toMatchObject({ outcome: "lost" });
  expect(isAlive(far)).toBe(false);
});

test("a grandchild born after the keeper's death is ended", async () => {
  const world = rig();
  const child = await orphan(world, world.sh(`echo $$ > child; ${HOLD}; sleep 300 & echo $! > late; ${LINGER}`));
  writeFiles(world.cwd, { released: "" });
  const late = await world.processIn("late");
  if (!LINGER) await until(() => !isAlive(child));
  expect(await world.supervisor().run(world.directory, neverStart)).toMatchObject({ outcome: "lost" });
  expect(isAlive(late)).toBe(false);
});

test("a child whose keeper died before recording it is found and ended", async () => {
  const world = rig();
  const child = await orphan(world, world.sh(SLEEPER));
  const ledger = join(world.directory, "process.jsonl");
  writeFileSync(ledger, readFileSync(ledger, "utf8").split("\n")[1] ?? "");
  const reader = spawn("sh", ["-c", "exec 3< steps/one/stdout; echo $$ > reader; exec sleep 300"], { cwd: world.cwd });
  await world.processIn("reader");
  expect(await inspectProcess(world.directory)).toEqual({ state: "running" });
  expect(await world.supervisor().run(world.directory, neverStart)).toMatchObject({ outcome: "lost" });
  expect(isAlive(child)).toBe(false);
  expect(isAlive(world.meet(reader.pid))).toBe(true);
});

test("with everything dead and the last record torn, the state is dead and the output is kept", async () => {
  const world = rig();
  await kill(await orphan(world, world.sh(`printf partial; ${SLEEPER}`)));
  appendFileSync(join(world.directory, "process.jsonl"), '\n{"type":"ended","resu');
  expect(await inspectProcess(world.directory)).toEqual({ state: "dead" });
  const onStdoutLine = vi.fn();
  const result = await world.supervisor().run(world.directory, neverStart, { onStdoutLine });
  expect([result.outcome, onStdoutLine.mock.calls]).toEqual(["lost", [["partial"]]]);
  expect(await inspectProcess(world.directory)).toEqual({ state: "finished", result });
});

test("a stop that the keeper did not live to finish keeps its reason", async () => {
  const { directory, sh, read, processIn, keeper, supervisor } = rig();
  const controller = new AbortController();
  const script = `trap 'trap - TERM; echo > asked' TERM; echo $$ > child; ${HOLD}`;
  const run = supervisor().run(directory, sh(script, { graceMs: 600_000 }), { signal: controller.signal });
  await processIn("child");
  controller.abort("pause");
  await until(() => read("asked"));
  await kill(await keeper());
  expect(await run).toMatchObject({ outcome: "stopped", stopReason: "pause" });
});

test("a caller deposed before or during the grace signals an orphan no further", async () => {
  const world = rig();
  const script = `trap 'echo > asked' TERM; echo $$ > child; ${HOLD}`;
  const child = await orphan(world, world.sh(script, { graceMs: 1000 }));
  const clock = fakeClock();
  const supervisor = world.supervisor({ clock });
  let deposed = true;
  const beforeAct = async () => {
    if (deposed) throw new Error("deposed");
  };
  await expect(supervisor.run(world.directory, neverStart, { beforeAct })).rejects.toThrow("deposed");
  expect(world.read("asked")).toBe("");

  deposed = false;
  const failure = supervisor.run(world.directory, neverStart, { beforeAct }).catch((error) => error);
  await until(() => world.read("asked"));
  deposed = true;
  await clock.advance(1000);
  expect(await failure).toMatchObject({ message: "deposed" });
  expect(isAlive(child)).toBe(true);
});

test.each([
  ["a reused pid", () => ({ start: "other" }), () => "other"],
  ["the same pid and start time in another boot", (start: string) => ({ start, boot: "other" }), String],
])("%s is never signalled", async (_, keeperWith, startFor) => {
  const { directory, meet, supervisor } = rig();
  const forks = forkCount();
  const stranger = meet(spawn("sleep", ["300"], { detached: true }).pid);
  const root = { pid: stranger.pid, start: startFor(stranger.start) };
  const keeper = { pid: stranger.pid, ...keeperWith(stranger.start) };
  forgeLedger(directory, keeper, { type: "started", root, forks }, { type: "seen", processes: [root] });
  expect(await inspectProcess(directory)).toEqual({ state: "dead" });
  const kills = vi.spyOn(process, "kill");
  await supervisor().run(directory, neverStart, { signal: AbortSignal.abort() });
  expect(kills).not.toHaveBeenCalled();
  kills.mockRestore();
});

test("a leaderless session that may have inherited the child's number is left alone", async () => {
  const { cwd, directory, processIn, supervisor } = rig();
  const leader = spawn("sh", ["-c", "sleep 300 & echo $! > stranger"], { cwd, detached: true, stdio: "ignore" });
  const stranger = await processIn("stranger");
  await until(() => leader.exitCode === 0);
  const longAgo = -10_000_000;
  forgeLedger(
    directory,
    { start: "other" },
    { type: "started", root: { pid: leader.pid, start: "1" }, forks: longAgo },
  );
  expect(await supervisor().run(directory, neverStart)).toMatchObject({ outcome: "lost" });
  expect(isAlive(stranger)).toBe(true);
});

test("a keeper that cannot write ends the tree and exits, so that the process can be settled", async () => {
  const { cwd, directory, sh, read, supervisor } = rig();
  const node = join(cwd, "limited-node");
  writeFileSync(node, `#!/bin/sh\nulimit -S -f 1; exec "${process.execPath}" "$@"`, { mode: 0o755 });
  const script = "i=0; while [ $((i += 1)) -lt 50 ]; do sleep 300 & echo $! >> pids; done; wait";
  await expect(supervisor({ node }).run(directory, sh(script))).rejects.toMatchObject({
    code: "process-not-recorded",
    message: expect.stringContaining("EFBIG"),
    cause: { code: "EFBIG" },
  });
  expect(read("pids").trim().split("\n").map(Number).filter(identifyProcess)).toEqual([]);
  expect(await supervisor().run(directory, neverStart)).toMatchObject({ outcome: "lost" });
});

test("a ledger that a power cut emptied means lost, not unstarted", async () => {
  const { directory, supervisor } = rig();
  writeFiles(directory, { "process.jsonl": "\0\0\0" });
  expect(await inspectProcess(directory)).toEqual({ state: "dead" });
  expect(await supervisor().run(directory, neverStart)).toMatchObject({ outcome: "lost" });
});

test("a keeper on another host counts as running, and cannot be adopted", async () => {
  const { directory, supervisor } = rig();
  forgeLedger(directory, { host: "elsewhere" });
  expect(await inspectProcess(directory)).toEqual({ state: "running" });
  await expect(supervisor().run(directory, neverStart)).rejects.toMatchObject({ code: "process-elsewhere" });
});

test("a record in an unknown format is refused", async () => {
  const { directory } = rig();
  forgeLedger(directory, {}, { type: "from-the-future" });
  await expect(inspectProcess(directory)).rejects.toMatchObject({ code: "unreadable-process-record" });
});

const FOLLOW_UP = 'import { appendFileSync } from "node:fs"; appendFileSync(process.argv[2], "followed\\n");';

test.each(["SIGKILL", "SIGSTOP"])(
  "after %s to the caller, the keeper follows up before anyone collects",
  async (signal) => {
    const { cwd, directory, sh, read, caller, processIn, supervisor } = rig();
    writeFiles(cwd, { "follow.mjs": FOLLOW_UP });
    const followUp = { script: join(cwd, "follow.mjs"), args: [join(cwd, "log")] };
    const first = caller({ ...sh(`echo $$ > child; ${HOLD}`), followUp });
    await processIn("child");
    process.kill(first.identity.pid, signal);
    const onEnd = vi.fn();
    await supervisor().run(directory, neverStart, { onEnd, onAdopt: () => writeFiles(cwd, { released: "" }) });
    expect([read("log"), onEnd.mock.calls.length]).toEqual(["followed\n", 0]);
  },
);

test("a caller that is there does the follow-up itself", async () => {
  const { cwd, directory, sh, supervisor } = rig();
  writeFiles(cwd, { "follow.mjs": FOLLOW_UP, log: "" });
  const followUp = { script: join(cwd, "follow.mjs"), args: [join(cwd, "log")] };
  const onEnd = async () => appendFileSync(join(cwd, "log"), "caller\n");
  await supervisor().run(directory, { ...sh("true"), followUp }, { onEnd });
  await until(async () => !("followingUp" in (await inspectProcess(directory))));
  expect(readFileSync(join(cwd, "log"), "utf8")).toBe("caller\n");
});
