import { chmodSync, renameSync } from "node:fs";
import { join } from "node:path";
import { until, writeFiles } from "@dogged/testkit";
import { describe, expect, test } from "vitest";
import { startServer } from "../src/server.js";
import { COUNT, cluster, HOLD, REMOTELY, workflow } from "./harness.js";

const RUN = ["run", "flow.json", ...REMOTELY];
const FILES = { "flow.json": workflow({ work: { run: `${COUNT}; ${HOLD}; echo x >> log`, writes: ["log"] } }) };

describe.concurrent("an outage loses nothing", () => {
  test("of the server: a start is refused, and a run waits", async (context) => {
    const server = await startServer({ keepsData: true });
    context.onTestFinished(() => server.close());
    const fleet = cluster(context, FILES, { address: server.address, config: { temporal: { lostAfter: "2m" } } });
    await fleet.worker("a");
    const run = fleet.dogged([...RUN, "--json"]);
    await fleet.reached("held");
    await server.kill();
    await until(() => run.output.stderr.includes(`Temporal at ${server.address} cannot be reached`));
    expect((await fleet.json("status", "last")).openSteps[0].whereabouts).toMatch(/^waiting: Temporal/);
    const refusal = { error: { code: "temporal-unreachable", message: expect.stringContaining(server.address) } };
    for (const args of [RUN, ["worker"]]) expect(await fleet.json(...args)).toMatchObject(refusal);
    expect(await fleet.json("list")).toHaveLength(1);

    fleet.touch("go");
    await server.restart();
    expect((await run.done).code).toBe(0);
    expect([fleet.lines("starts"), fleet.read("log")]).toEqual([["work a"], "x\n"]);
  });

  test("of the server during a pause: a resume is refused until it is back", async (context) => {
    const server = await startServer({ keepsData: true });
    context.onTestFinished(() => server.close());
    const fleet = cluster(context, FILES, { address: server.address });
    fleet.touch("go");
    const run = fleet.dogged(RUN);
    await fleet.statusShows("waiting for a worker");
    await server.kill();
    run.signal("SIGINT");
    expect(await run.done).toMatchObject({ code: 130, stderr: expect.stringContaining("work could not be stopped") });
    expect(await fleet.json("resume", "last")).toMatchObject({ error: { code: "temporal-unreachable" } });
    await server.restart();
    const resumed = fleet.dogged(["resume", "last"]);
    await fleet.worker("a");
    expect([(await resumed.done).code, fleet.read("log")]).toEqual([0, "x\n"]);
  });

  test("of the git remote: a start is refused, and a worker keeps its result until it can publish", async (context) => {
    const fleet = cluster(context, FILES);
    const worker = await fleet.worker("a");
    const run = fleet.dogged(RUN);
    await fleet.reached("held");
    renameSync(fleet.remote, `${fleet.remote}.away`);
    fleet.touch("go");
    await until(() => worker.output.stderr.includes("cannot be reached"));
    await fleet.statusShows("on a: waiting: The git remote");
    expect(await fleet.json(...RUN)).toMatchObject({ error: { code: "git-remote-unreachable" } });
    renameSync(`${fleet.remote}.away`, fleet.remote);
    expect((await run.done).code).toBe(0);
    expect([fleet.lines("starts"), fleet.read("log")]).toEqual([["work a"], "x\n"]);
  });

  test("of the right to push: the run stops with the remote's words, and can be resumed", async (context) => {
    const fleet = cluster(context, FILES);
    fleet.touch("go");
    writeFiles(fleet.remote, { "hooks/pre-receive": "#!/bin/sh\necho over quota >&2; exit 1\n" });
    const hook = join(fleet.remote, "hooks/pre-receive");
    chmodSync(hook, 0o755);
    const message = expect.stringContaining("over quota");
    expect(await fleet.json(...RUN)).toMatchObject({ status: "failed", message });
    chmodSync(hook, 0o644);
    await fleet.worker("a");
    expect(await fleet.json("resume", "last")).toMatchObject({ status: "succeeded" });
    expect(fleet.read("log")).toBe("x\n");
  });

  test("of the right to push a result: the step fails with the remote's words, and is not run again unasked", async (context) => {
    const fleet = cluster(context, FILES);
    fleet.touch("go");
    writeFiles(fleet.remote, {
      "hooks/pre-receive": "#!/bin/sh\nif grep -q result-; then echo too large >&2; exit 1; fi\n",
    });
    const hook = join(fleet.remote, "hooks/pre-receive");
    chmodSync(hook, 0o755);
    await fleet.worker("a");
    expect(await fleet.json(...RUN)).toMatchObject({ status: "failed", message: expect.stringContaining("too large") });
    expect(fleet.lines("starts")).toEqual(["work a"]);
    chmodSync(hook, 0o644);
    expect(await fleet.json("resume", "last")).toMatchObject({ status: "succeeded" });
  });

  test("of the right to push a check's result: the goal is blocked with the remote's words after one try", async (context) => {
    const fleet = cluster(context, { "check.sh": `${COUNT}; echo x >> report; test -e fixed` });
    writeFiles(fleet.remote, {
      "hooks/pre-receive": "#!/bin/sh\nif grep -q result-; then echo too large >&2; exit 1; fi\n",
    });
    const hook = join(fleet.remote, "hooks/pre-receive");
    chmodSync(hook, 0o755);
    await fleet.worker("a");
    const goal = ["goal", "Fix it", "--check", "sh check.sh", "--agent-cmd", 'touch fixed; echo "GOAL: complete"'];
    expect(await fleet.json(...goal, ...REMOTELY)).toMatchObject({
      status: "blocked",
      reason: "checks-disturbed",
      message: expect.stringContaining("too large"),
    });
    expect(fleet.lines("starts")).toHaveLength(1);
    chmodSync(hook, 0o644);
    expect(await fleet.json("resume", "last")).toMatchObject({ status: "succeeded" });
  });

  test("of one worker's remote: that worker says so, and another does the step", async (context) => {
    const fleet = cluster(context, FILES, { config: { temporal: { lostAfter: "6s" } } });
    fleet.touch("go");
    const other = join(fleet.base, "other.git");
    fleet.git("init", "--bare", other);
    const astray = await fleet.worker("astray", ["--remote", other]);
    const run = fleet.dogged([...RUN, "--json"]);
    await until(() => astray.output.stderr.includes("Check that this worker's --remote"));
    astray.signal("SIGTERM");
    await fleet.worker("a");
    expect((await run.done).code).toBe(0);
    expect([fleet.lines("starts"), (await fleet.json("report", "last")).nodes.work.attempts]).toEqual([["work a"], 1]);
  });
});

test("a missing remote or an unknown namespace starts nothing", async (context) => {
  const fleet = cluster(context, FILES);
  const errorWith = async (env) => JSON.parse((await fleet.dogged([...RUN, "--json"], env).done).stdout).error;
  expect(await errorWith({ DOGGED_GIT_REMOTE: "" })).toMatchObject({
    hint: expect.stringContaining("temporal.remote"),
  });
  expect(await errorWith({ DOGGED_GIT_REMOTE: "origin" })).toMatchObject({
    message: expect.stringContaining("no git remote or folder named origin"),
  });
  expect(await errorWith({ TEMPORAL_NAMESPACE: "nowhere" })).toMatchObject({
    code: "temporal-refused",
    message: expect.stringContaining("nowhere"),
  });
  expect(await fleet.json("list")).toEqual([]);
});
