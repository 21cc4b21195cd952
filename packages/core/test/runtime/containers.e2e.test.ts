import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { ifPresent } from "@dogged/system";
import { until } from "@dogged/testkit";
import { describe, expect, it, onTestFinished } from "vitest";
import { sweepProcesses } from "../../src/index.js";
import { createWorld, isAlive } from "./world.js";

const OWNER = fileURLToPath(new URL("./owner.mjs", import.meta.url));
const UNSHARE = ["--map-root-user", "--pid", "--fork", "--kill-child", "--mount-proc"];
const AGENT = 'mark starts; [ "$(count starts)" = 1 ] && hold go; echo done';
const RIVAL = [{ stages: [[{ sh: "true" }]] }, { id: "rival" }];

const childrenOf = (pid: number) =>
  readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean).map(Number);

async function kill(...pids: number[]) {
  for (const pid of pids) process.kill(pid, "SIGKILL");
  // A process holds its files until its last thread has gone.
  const hasThreads = (pid: number) => ifPresent(() => readdirSync(`/proc/${pid}/task`), "ESRCH")?.length > 1;
  await until(() => !pids.some((pid) => isAlive(pid) || hasThreads(pid)));
}

/** A run at work in a pid namespace of its own, which outlives the runner. */
async function inContainer() {
  const world = await createWorld();
  const job = JSON.stringify({ root: world.root, id: "r", request: { stages: [[{ agent: AGENT }]] } });
  const args = [...UNSHARE, "sh", "-c", '"$@"; sleep 600', "sh", process.execPath, OWNER, job];
  const outer = spawn("unshare", args, { env: world.env, stdio: ["pipe", "ignore", "ignore"] });
  const closed = once(outer, "close");
  onTestFinished(async () => {
    outer.kill("SIGKILL");
    await closed;
  });
  await world.marked("starts");
  const [init] = childrenOf(outer.pid);
  const [runner] = childrenOf(init);
  const keeper = childrenOf(runner).find((pid) => readFileSync(`/proc/${pid}/cmdline`, "utf8").includes("keeper-main"));
  const loseProof = () => rmSync(join(world.home, "processes"), { recursive: true });
  return { world, init, runner, keeper, loseProof };
}

const canUnshare = spawnSync("unshare", [...UNSHARE, "cat", "/proc/1/task/1/children"]).status === 0;
const naming = (code: string) => ({ code, hint: expect.stringContaining("dogged assume-dead r") });

describe.runIf(canUnshare)("from another container", () => {
  it("a live runner is not replaced, and a run whose container has died resumes", async () => {
    const { world, init } = await inContainer();
    await expect(world.resume()).rejects.toMatchObject({ code: "run-busy" });
    expect(await world.runtime.assumeDead("r")).toEqual([]);
    await expect(world.start(...RIVAL)).rejects.toMatchObject({ code: "workspace-busy" });
    await kill(init);
    expect((await world.runtime.status("r")).status).toBe("interrupted");
    expect(await world.resume(world.runtimeWith({ maxWorkers: 1 }))).toMatchObject({ status: "succeeded", calls: 2 });
  });

  it("the proof of death outlasts a sweep from any project, until the run is resumed", async () => {
    const { world, init } = await inContainer();
    const files = () => readdirSync(join(world.home, "processes"));
    const left = files();
    await kill(init);
    const { host } = world.runtime;
    await sweepProcesses({ ...host, project: { ...host.project, directory: join(world.home, "projects/other") } });
    expect(files()).toEqual(left);
    expect((await world.resume()).status).toBe("succeeded");
    await sweepProcesses(host);
    expect(files().filter((name) => left.includes(name))).toEqual([]);
  });

  it("an agent that has outlived its runner is adopted", async () => {
    const { world, runner } = await inContainer();
    await kill(runner);
    const { done } = await world.runtime.resume("r");
    world.open("go");
    expect(await done).toMatchObject({ status: "succeeded", calls: 1 });
  });

  it("an agent that has outlived its keeper too holds the run until it has ended", async () => {
    const { world, init, runner, keeper } = await inContainer();
    await kill(runner, keeper);
    await expect(world.resume()).rejects.toMatchObject(naming("process-elsewhere"));
    await expect(world.runtime.assumeDead("r")).rejects.toMatchObject({ code: "run-busy" });
    await expect(world.start(...RIVAL)).rejects.toMatchObject(naming("workspace-busy"));
    await kill(init);
    await world.runtime.command("r", { type: "cancel" });
    expect((await (await world.start(...RIVAL)).done).status).toBe("succeeded");
  });

  it("a person's word stands in for proof of death, but not against a runner at work", async () => {
    const { world, init, loseProof } = await inContainer();
    loseProof();
    await expect(world.runtime.assumeDead("r")).rejects.toMatchObject({ code: "run-busy" });
    await kill(init);
    await expect(world.resume()).rejects.toMatchObject(naming("run-busy"));
    await expect(world.start(...RIVAL)).rejects.toMatchObject(naming("workspace-busy"));
    expect(await world.runtime.assumeDead("r")).toHaveLength(2);
    expect((await world.resume(world.runtimeWith({ maxWorkers: 1 }))).status).toBe("succeeded");
  });
});

it.runIf(process.platform === "linux")("a run that ends leaves no pipe behind", async () => {
  const world = await createWorld();
  await (await world.start({ stages: [[{ sh: "ls $DOGGED_HOME/processes > pipes" }]] })).done;
  const kinds = world.read("pipes").match(/beat|self|family/g);
  expect(kinds.sort()).toEqual(["beat", "beat", "family", "self", "self"]);
  await until(() => readdirSync(join(world.home, "processes")).length === 0);
});

it.runIf(process.platform === "linux")(
  "where case is ignored, another spelling does not own or replace a run",
  async () => {
    const world = await createWorld();
    const { done } = await world.start({ stages: [[{ sh: "mark starts; hold go" }]] });
    await world.marked("starts");
    // As on such a file system, both names lead to one folder.
    symlinkSync("r", world.paths("R").directory);
    await expect(world.runtime.resume("R")).rejects.toMatchObject({ code: "unknown-run" });
    await expect(world.start({}, { id: "R" })).rejects.toMatchObject({ code: "run-exists" });
    world.open("go");
    expect((await done).status).toBe("succeeded");
  },
);
