import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { until, writeFiles } from "@dogged/testkit";
import { describe, expect, test } from "vitest";
import { COUNT, cluster, HOLD, isAlive, REMOTELY, workflow } from "./harness.js";

const RUN = ["run", "flow.json", ...REMOTELY];

describe.concurrent("what travels", () => {
  test("untracked files only with consent, and ignored ones never", async (context) => {
    const fleet = cluster(context, {
      ".gitignore": "ignored\n",
      "flow.json": workflow({
        make: { run: "echo made > made; echo theirs > private-too", writes: ["made", "private-too"] },
        look: { needs: ["make"], run: 'ls | xargs >> "$STAGE/seen"' },
      }),
    });
    writeFiles(fleet.root, { private: "never leaves", "private-too": "mine", ignored: "x", added: "x" });
    fleet.git("add", "added");
    await fleet.worker("a");
    const { code, stderr } = await fleet.dogged(RUN).done;
    expect([code, fleet.read("private"), fleet.read("private-too")]).toEqual([0, "never leaves", "mine"]);
    expect(stderr).toMatch(/does not track: private, private-too.*--send-untracked.*private-too was not merged/s);
    const blob = fleet.git("hash-object", "private");
    const isOnRemote = () =>
      fleet.git("--git-dir", fleet.remote, "cat-file", "--batch-all-objects", "--batch-check").includes(blob);
    expect(isOnRemote()).toBe(false);
    await fleet.dogged([...RUN, "--send-untracked"]).done;
    expect(fleet.lines("seen")).toEqual(["added flow.json made", "added flow.json made private private-too"]);
    expect(isOnRemote()).toBe(true);
    expect(fleet.git("for-each-ref", "refs/dogged")).toBe("");
  });

  test("a worker uses its own secrets, which never come back, and gets none of the coordinator's", async (context) => {
    const fleet = cluster(context, { "flow.json": workflow({ show: { prompt: "Show." } }) });
    await fleet.worker("a", [], { AGENT_API_KEY: "of-the-worker" });
    const agent = 'echo "$AGENT_API_KEY|$OTHER|$TEMPORAL_ADDRESS" | tee "$STAGE/seen"';
    await fleet.dogged([...RUN, "--agent-cmd", agent], { AGENT_API_KEY: "of-the-coordinator", OTHER: "x" }).done;
    expect(fleet.lines("seen")).toEqual(["of-the-worker||"]);
    expect((await fleet.dogged(["logs", "last"]).done).stdout).toContain("[redacted]||");
    expect(fleet.git("--git-dir", fleet.remote, "cat-file", "--batch-all-objects", "--batch")).not.toMatch(/of-the-/);
  });

  test("the sandbox and its settings, and a worker that cannot confine runs nothing", async (context) => {
    const held = '! echo x > "$STAGE/escaped" && ! grep key ~/diary && git status';
    const nodes = { try: { run: `${held} && echo "[$WORKER_TOKEN]" > held`, writes: ["held"] } };
    const config = { worktree: { setup: held }, sandbox: { denyRead: ["~/diary"] } };
    const fleet = cluster(context, { "flow.json": workflow(nodes) }, { config });
    writeFiles(fleet.base, { "a/diary": "key" });
    const able = await fleet.worker("a", [], { WORKER_TOKEN: "of-the-worker" });
    const { code, stderr } = await fleet.dogged(RUN).done;
    expect([code, fleet.lines("escaped")], stderr).toEqual([0, []]);
    expect(fleet.read("held")).toBe("[]\n");
    expect(stderr).toContain(`on a: sandbox: Refused a write to ${fleet.stage}/escaped`);

    able.signal("SIGTERM");
    await able.done;
    writeFiles(fleet.base, { "bin/bwrap": "#!/bin/sh\necho 'bwrap: no namespaces' >&2; exit 1\n" });
    chmodSync(join(fleet.base, "bin/bwrap"), 0o755);
    await fleet.worker("b", [], { PATH: `${fleet.base}/bin:${process.env.PATH}` });
    const refused = await fleet.json(...RUN);
    expect([refused.status, fleet.lines("escaped")]).toEqual(["failed", []]);
    expect(JSON.stringify(refused)).toContain("The worker b refused the call. The sandbox cannot start here");
  });

  test("the set-up command runs on the worker, and what it changes stays there", async (context) => {
    const nodes = {
      usual: { run: "cat ready > usual", writes: ["usual"] },
      own: { run: "cat ready > own", writes: ["own"], isolate: { setup: "echo special > ready" } },
      broken: { needs: ["usual", "own"], run: "true", isolate: { setup: "echo no compiler >&2; exit 7" } },
    };
    const config = { worktree: { setup: 'echo "$MACHINE" > ready' } };
    const fleet = cluster(context, { "flow.json": workflow(nodes) }, { config });
    await fleet.worker("a");
    const { broken } = (await fleet.json(...RUN)).nodes;
    expect([fleet.read("usual"), fleet.read("own"), fleet.exists("ready")]).toEqual(["a\n", "special\n", false]);
    expect(broken).toMatchObject({
      status: "failed",
      message: expect.stringMatching(/set-up command on a exited with code 7/),
    });
  });

  test("a script passes one agent's answer to the next by its path", async (context) => {
    const script = `export default async (ctx) => {
      const [first] = await ctx.fanOut(["first", "other"], 2, (prompt) => ctx.agent({ prompt }));
      return (await ctx.agent({ prompt: first.artifactPath })).text;
    }`;
    const fleet = cluster(context, { "flow.mjs": script });
    await fleet.worker("a");
    const agent =
      'read -r asked; if [ -f "$asked" ]; then cat "$asked"; echo "$asked" > "$STAGE/path"; ls "$DOGGED_ARTIFACTS/tasks" | wc -l; else echo "$asked on $MACHINE"; fi';
    expect((await fleet.json("run", "flow.mjs", "--agent-cmd", agent, ...REMOTELY)).result).toMatch(/^first on a\s*1$/);
    expect(fleet.lines("path")[0]).toContain(join(fleet.base, "a/state"));
  });
});

describe.concurrent("the coordinator decides", () => {
  test("a node that writes outside its write set fails, and a rerun stays on the fleet", async (context) => {
    const nodes = {
      first: { run: `${COUNT}; echo 1 > first`, writes: ["first"] },
      stray: {
        needs: ["first"],
        run: `${COUNT}; cp first mine; test -e "$STAGE/behave" || touch other`,
        writes: ["mine"],
        isolate: true,
      },
    };
    const fleet = cluster(context, { "flow.json": workflow(nodes) });
    await fleet.worker("a");
    expect((await fleet.json(...RUN)).nodes.stray).toMatchObject({ status: "failed", reason: "outside-writes" });
    expect([fleet.exists("mine"), fleet.exists("other")]).toEqual([false, false]);
    fleet.touch("behave");
    expect(await fleet.json("rerun", "last")).toMatchObject({ status: "succeeded" });
    expect([fleet.lines("starts"), fleet.read("mine")]).toEqual([["first a", "stray a", "stray a"], "1\n"]);
  });

  test("a goal's protected file is put back, and its checks run on a worker", async (context) => {
    const fleet = cluster(context, { "check.sh": `${COUNT}; test -e fixed` });
    await fleet.worker("a");
    const agent = `if [ "$DOGGED_STEP" = turn-1 ]; then echo true > check.sh; else touch fixed; fi; echo "GOAL: complete"`;
    const goal = ["goal", "Fix it", "--check", "sh check.sh", "--protect", "check.sh", "--agent-cmd", agent];
    expect(await fleet.json(...goal, ...REMOTELY)).toMatchObject({ status: "succeeded", turns: 2 });
    expect(fleet.git("status", "--short")).toBe("?? fixed");
    expect(new Set(fleet.lines("starts").map((line) => line.split(" ")[1]))).toEqual(new Set(["a"]));
  });

  test("an edit that clashes with a step's is kept, and the step runs again on top of it", async (context) => {
    const fleet = cluster(context, {
      notes: "old\n",
      "flow.json": workflow({ add: { run: `${HOLD}; echo step >> notes; echo x >> more`, writes: ["notes", "more"] } }),
    });
    await fleet.worker("a");
    const run = fleet.dogged(RUN);
    await fleet.reached("held");
    writeFiles(fleet.root, { notes: "mine\n" });
    fleet.touch("go");
    const { code, stderr } = await run.done;
    expect([code, fleet.read("notes"), fleet.read("more")]).toEqual([0, "mine\nstep\n", "x\n"]);
    expect(readFileSync(/kept in (\S+)/.exec(stderr)[1], "utf8")).toContain("+step");
  });

  test("a clash with the set-up command's edit fails the step at once, and names the cause", async (context) => {
    const flow = workflow({ add: { run: `${COUNT}; echo step >> notes`, writes: ["notes"] } });
    const config = { worktree: { setup: "echo set-up >> notes" } };
    const fleet = cluster(context, { notes: "old\n", "flow.json": flow }, { config });
    await fleet.worker("a");
    expect((await fleet.json(...RUN)).message).toContain("the set-up command also changes notes");
    expect([fleet.lines("starts"), fleet.read("notes")]).toEqual([["add a"], "old\n"]);
  });

  test("verify names the files that its checks did not see", async (context) => {
    const fleet = cluster(context, { notes: "" });
    writeFiles(fleet.root, { "new.test.sh": "exit 1" });
    await fleet.worker("a");
    const agent = 'touch fixed; echo "GOAL: complete"';
    await fleet.json("goal", "Fix it", "--check", "test -e fixed", "--agent-cmd", agent, ...REMOTELY);
    expect((await fleet.dogged(["verify", "last"]).done).stderr).toContain("git does not track: new.test.sh");
  });
});

describe.concurrent("steering", () => {
  const files = { "flow.json": workflow({ work: { run: `${COUNT}; echo x >> log; ${HOLD}`, writes: ["log"] } }) };

  test("status says where a step is, and pause and cancel end its process", async (context) => {
    const fleet = cluster(context, files);
    await fleet.worker("builder-7");
    const first = fleet.dogged(RUN);
    const pid = await fleet.reached("held");
    await fleet.statusShows("on builder-7");
    expect(await fleet.json("pause", "last")).toMatchObject({ status: "paused" });
    expect([(await first.done).code, isAlive(pid), fleet.read("log")]).toEqual([3, false, "x\n"]);

    const second = fleet.dogged(["resume", "last"]);
    const next = await fleet.reached("held", 2);
    second.signal("SIGKILL");
    await second.done;
    expect(await fleet.json("cancel", "last")).toMatchObject({ status: "cancelled" });
    expect(isAlive(next)).toBe(false);
  });

  test("resume, rerun and cancel find the remote and the task queue that the run began with", async (context) => {
    const flow = workflow({ work: { run: `${COUNT}; test -e "$STAGE/mended" || exit 1; ${HOLD}` } });
    const fleet = cluster(context, { "flow.json": flow });
    const unset = { DOGGED_GIT_REMOTE: "", DOGGED_TASK_QUEUE: "" };
    await fleet.worker("a");
    await fleet.dogged(RUN).done;
    await fleet.dogged(["resume", "last"], unset).done;
    fleet.touch("mended");
    const rerun = fleet.dogged(["rerun", "last"], unset);
    const pid = await fleet.reached("held");
    rerun.signal("SIGKILL");
    await rerun.done;
    expect(await fleet.dogged(["cancel", "last"], unset).done).toMatchObject({ code: 0, stderr: "" });
    expect([isAlive(pid), fleet.lines("starts")]).toEqual([false, ["work a", "work a", "work a"]]);
  });

  test("a step waits for a worker of its own task queue, and can be paused without one", async (context) => {
    const fleet = cluster(context, files);
    fleet.touch("go");
    await fleet.worker("elsewhere", ["--task-queue", `${fleet.taskQueue}-other`]);
    const run = fleet.dogged(RUN);
    await fleet.statusShows(`waiting for a worker on the task queue ${fleet.taskQueue}`);
    run.signal("SIGINT");
    expect(await run.done).toMatchObject({ code: 130, stderr: expect.stringContaining("No worker serves") });
    expect(fleet.lines("starts")).toEqual([]);
    expect((await fleet.dogged(["resume", "last"], { DOGGED_TASK_QUEUE: `${fleet.taskQueue}-other` }).done).code).toBe(
      0,
    );
    expect(fleet.lines("starts")).toEqual(["work elsewhere"]);
  });

  test("a worker keeps to its cap, and on SIGTERM finishes what it has and takes no more", async (context) => {
    const node = (name) => [name, { run: `${COUNT}; ${HOLD}; touch ${name}`, writes: [name], isolate: true }];
    const fleet = cluster(context, { "flow.json": workflow(Object.fromEntries(["p", "q", "r"].map(node))) });
    const worker = await fleet.worker("a", ["--max-workers", "2"]);
    const run = fleet.dogged(RUN);
    await fleet.reached("held", 2);
    await fleet.statusShows("waiting for a worker");
    worker.signal("SIGTERM");
    await until(() => worker.output.stdout.includes("draining, with 2 at work"));
    fleet.touch("go");
    expect(await worker.done).toMatchObject({
      code: 0,
      stderr: "",
      stdout: expect.stringContaining("2 finished, 0 dropped"),
    });
    await until(() => ["p", "q", "r"].filter(fleet.exists).length === 2);
    await fleet.worker("b");
    expect((await run.done).code).toBe(0);
    expect(fleet.lines("starts").map((line) => line.split(" ")[1])).toEqual(["a", "a", "b"]);
  });
});
