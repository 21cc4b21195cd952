import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fakeClock, until, writeFiles } from "@dogged/testkit";
import { describe, expect, it } from "vitest";
import { LARGEST_COMMAND_OUTPUT, openPayloads, runPaths } from "../../src/index.js";
import { isAlive, typed } from "../runtime/world.js";
import { agent, hurriedWorld, sh, taskWorld } from "./harness.js";

const SECRET = "sk-ant-abcdefghijklmnopqrstuvwxyz0123";
const KEEP = 'mark calls; n=$(count calls); cat > "$CONTROL/prompt$n"; echo "$CONVERSATION" > "$CONTROL/chat$n";';
const kept = (world, name) => readFileSync(join(world.control, name), "utf8").trim();

describe("an agent task", () => {
  it("gives the answer and the changes, and keeps masked copies for people", async () => {
    const world = await taskWorld();
    const result = await world.drive((run) =>
      agent(run, `echo ${SECRET} > a.txt; spend 5; echo "saw $MY_TOKEN"`, {
        prompt: `Use ${SECRET}`,
        env: { MY_TOKEN: "hunter2hunter2" },
      }),
    );
    expect(result).toMatchObject({ ok: true, text: "saw hunter2hunter2", attempts: 1, usage: { output: 5 } });
    expect(result.changes).toEqual([{ path: "a.txt", kind: "added" }]);
    expect(result.before).not.toBe(result.after);
    const { prompt, answer, patch } = Object.fromEntries(
      Object.entries(result.files).map(([name, path]) => [name, readFileSync(path, "utf8")]),
    );
    expect([prompt, answer]).toEqual(["Use [redacted]", "saw [redacted]"]);
    expect(patch).toContain("+[redacted]");
  });

  it("takes no snapshot around work that may not write, and gives a typed answer", async () => {
    const world = await taskWorld();
    const schema = { type: "object", required: ["n"] };
    const result = await world.drive((run) => agent(run, `echo '{"n":1}'`, { access: "read-only", schema }));
    expect([result.structured, result.before]).toEqual([{ n: 1 }, undefined]);
  });

  it("tells the next attempt what failed, and starts a new conversation only after an overflow", async () => {
    const world = await hurriedWorld();
    const script = `${KEEP} spend 2; case $n in 1) echo boom >&2; fail network;; 2) fail context-overflow;; esac; echo fine`;
    const result = await world.drive((run) => agent(run, script));
    expect(result).toMatchObject({ ok: true, text: "fine", attempts: 3, usage: { output: 6 } });
    expect(kept(world, "prompt2")).toMatch(/^Do it\.\n[\s\S]*network[\s\S]*boom$/);
    expect(kept(world, "prompt3")).toMatch(/context-overflow$/);
    expect([1, 2, 3].map((n) => kept(world, `chat${n}`) !== "")).toEqual([false, true, false]);
  });

  it("carries on after a timeout that follows a change, and counts no failure", async () => {
    const world = await taskWorld();
    const script = `${KEEP} [ $n != 1 ] || { touch half; timeOut; }; touch rest; echo fine`;
    const task = (run) => agent(run, script, { outagesOnly: true, maxFailures: 1 });
    const result = await world.drive(task);
    expect(result).toMatchObject({ ok: true, text: "fine", changes: [{ path: "half" }, { path: "rest" }] });
    expect(kept(world, "prompt2")).toContain("ran out of time");
    expect(await world.drive(task, { maxTurns: 1 })).toEqual(result);
  });

  it.each([
    ["at the limit on turns", "touch f$n; timeOut", {}, { maxTurns: 2 }, 2],
    ["when it only undoes its work", "if [ $n = 1 ]; then touch f; else rm f; fi; timeOut", {}, {}, 2],
    ["when its change was undone", "touch kept; timeOut", { protect: ["kept"] }, {}, 1],
    ["at a timeout of its own", "touch f$n; sleep 600", { timeoutMs: 700 }, {}, 1],
  ])("stops carrying on %s", async (_, change, task, limits, attempts) => {
    const world = await taskWorld();
    const work = (run) => agent(run, `${KEEP} ${change}`, { outagesOnly: true, ...task });
    const result = await world.drive(work, limits);
    expect(result).toMatchObject({ ok: false, attempts, failure: { category: "timeout" } });
  });

  it("backs off to the same time after a pause", async () => {
    const clock = fakeClock(Date.now());
    const world = await taskWorld({ clock });
    const task = (run) => agent(run, `${KEEP} [ $n = 2 ] || fail unavailable; echo fine`);
    const wakes = async (count) => {
      const events = await until(async () => typed(await world.events().catch(() => []), "step.waiting").at(count - 1));
      return events.until;
    };
    const paused = world.drive(task).catch((error) => error.code);
    const wake = await wakes(1);
    await world.runtime.command("r", { type: "pause" });
    expect(await paused).toBe("run-stopping");
    const resumed = world.drive(task);
    expect([await wakes(2), world.marks("calls").length]).toEqual([wake, 1]);
    await clock.advance(wake - clock.now());
    expect(await resumed).toMatchObject({ ok: true, attempts: 2 });
  });

  it("records one dead letter, and replays the failure even under a higher limit", async () => {
    const world = await hurriedWorld();
    const task = (run) =>
      agent(run, `mark calls; echo half > a.txt; echo why >&2; fail output-limit ',"stopReason":"length"'`);
    const result = await world.drive(task, { maxFailures: 2 });
    expect(result.failure).toMatchObject({
      category: "output-limit",
      stopReason: "length",
      stderr: "why\n",
      deadLetter: true,
    });
    expect([result.attempts, Object.keys(result.files)]).toEqual([2, ["prompt", "patch"]]);
    expect(await world.drive(task, { maxFailures: 9 })).toEqual(result);
    const letters = typed(await world.events(), "step.started").filter(({ stepType }) => stepType === "dead-letter");
    expect([letters.length, world.marks("calls").length]).toEqual([1, 2]);
  });

  it("tries its fallbacks in order, and never retries a permanent failure", async () => {
    const world = await taskWorld();
    const result = await world.drive((run) =>
      agent(run, "mark a; fail rate-limit", { fallbacks: ["mark b; fail auth"] }),
    );
    expect(result).toMatchObject({ agent: { name: "agent-1" }, failure: { category: "auth", deadLetter: false } });
    expect([world.marks("a").length, world.marks("b").length]).toEqual([1, 1]);
  });

  it("counts an empty answer only if files changed", async () => {
    const world = await taskWorld();
    const results = await world.drive(async (run) => [
      await agent(run, "true", { maxFailures: 1 }),
      await agent(run, "touch a", { step: "u" }),
    ]);
    expect(results).toMatchObject([{ failure: { category: "empty-output" } }, { ok: true, text: "" }]);
  });

  it("fails on a change outside its writes, and leaves the change", async () => {
    const world = await taskWorld();
    const result = await world.drive((run) =>
      agent(run, "mkdir src; touch src/a; echo x > b; echo done", { writes: ["src"] }),
    );
    expect(result).toMatchObject({ ok: false, outside: ["b"], failure: { category: "outside-writes" } });
    expect(world.read("b")).toBe("x\n");
  });

  it("is not blamed for an edit made while it was paused", async () => {
    const world = await taskWorld();
    const task = (run) =>
      agent(run, `n=$(ls src* 2>&- | wc -l | tr -d ' '); touch src$n; mark calls; hold go; echo done`, {
        writes: ["src*"],
        maxFailures: 1,
      });
    const paused = world.drive(task).catch((error) => error.code);
    await world.marked("calls");
    await world.runtime.command("r", { type: "pause" });
    expect(await paused).toBe("run-stopping");
    writeFiles(world.root, { mine: "by hand" });
    world.open("go");
    const result = await world.drive(task);
    expect([result.ok, result.attempts, result.changes.map(({ path }) => path)]).toEqual([true, 1, ["src0", "src1"]]);
  });

  it("shows a review the run's changes, or those since a snapshot that it can find", async () => {
    const world = await taskWorld();
    const review = (run, step, since) => agent(run, `${KEEP} echo Hm.`, { step, review: { subject: "code", since } });
    await world.drive(async (run) => {
      await review(run, "early");
      const { after } = await agent(run, "echo one > a");
      await sh(run, "echo two > b", { step: "unwatched" });
      for (const since of [undefined, after, "0".repeat(after.length)]) await review(run, `since-${since}`, since);
    });
    const added = (n) => kept(world, `prompt${n}`).match(/^\+\w+/gm);
    expect([1, 2, 3, 4].map(added)).toEqual([null, ["+one", "+two"], ["+two"], ["+one", "+two"]]);
  });

  it("can be cancelled alone, for good, before or after it starts", async () => {
    const world = await taskWorld();
    const tasks = (run, signal) => [
      agent(run, "mark calls; hold never", { signal }),
      agent(run, "mark unwanted", { step: "u", signal: signal && AbortSignal.abort() }),
      sh(run, "hold go; echo other", { step: "v" }),
    ];
    const results = await world.drive(async (run) => {
      const stop = new AbortController();
      const running = tasks(run, stop.signal);
      await world.marked("calls");
      stop.abort();
      await running[0];
      world.open("go");
      return Promise.all(running);
    });
    expect(results.map(({ failure, text }) => failure?.category ?? text)).toEqual(["cancelled", "cancelled", "other"]);
    expect(await world.drive((run) => Promise.all(tasks(run)))).toEqual(results);
    expect([world.marks("calls").map(isAlive), world.marks("unwanted")]).toEqual([[false], []]);
  });

  it("takes a pause for a pause when its signal follows the run's", async () => {
    const world = await taskWorld();
    const task = (run) => agent(run, "mark calls; hold go; echo done", { signal: run.signal });
    const paused = world.drive(task).catch((error) => error.code);
    await world.marked("calls");
    await world.runtime.command("r", { type: "pause" });
    world.open("go");
    expect([await paused, (await world.drive(task)).text]).toEqual(["run-stopping", "done"]);
  });
});

/** What each attempt came to, by `step#attempt`. */
async function summariesOf(world) {
  const { project, registry } = world.runtime.host;
  const payloads = openPayloads(runPaths(project, "r"));
  const events = await world.events();
  const key = ({ step, attempt }) => `${step}#${attempt}`;
  const summaries = {};
  for (const finished of typed(events, "step.finished")) {
    const { stepType, input } = typed(events, "step.started").find((started) => key(started) === key(finished));
    const stored = [await payloads.load(finished.result), await payloads.load(input)];
    summaries[key(finished)] = registry.stepType(stepType).summarize?.(...stored);
  }
  return summaries;
}

it("says what each attempt of a task came to", async () => {
  const world = await hurriedWorld();
  await world.drive(async (run) => {
    await agent(run, `${KEEP} [ $n = 2 ] || fail network; touch a`, { step: "retried" });
    await agent(run, "fail network", { step: "hopeless", maxFailures: 1 });
    await agent(run, "touch b; echo done", { step: "strays", writes: ["src"] });
    await agent(run, "true", { step: "unwanted", signal: AbortSignal.abort() });
    await agent(run, "echo VERDICT: request-changes", { step: "review", review: { subject: "code" } });
    await sh(run, "echo why >&2; exit 3", { step: "fails" });
    await sh(run, "touch c", { step: "writes", writes: [] });
  });
  expect(await summariesOf(world)).toMatchObject({
    "retried#1": { status: "failed", category: "network" },
    "retried#2": { status: "succeeded", changed: ["a"], files: { patch: expect.stringMatching(/\.patch$/) } },
    "hopeless~dead-letter#1": { status: "failed", category: "network" },
    "strays#1": { status: "failed", category: "outside-writes", changed: ["b"] },
    "unwanted#1": { status: "cancelled" },
    "review#1": { status: "failed", category: "changes-requested" },
    "fails#1": { status: "failed", category: "command-failed", message: expect.stringMatching(/code 3.*why/s) },
    "writes#1": { status: "failed", category: "outside-writes" },
  });
});

describe("a command task", () => {
  it("gives stdout without its final newline, up to the limit", async () => {
    const world = await taskWorld();
    const [short, long] = await world.drive((run) =>
      Promise.all([
        sh(run, String.raw`printf '%s\n\n' "$V"`, { env: { V: "$(not shell)" } }),
        sh(run, `yes 0123456789abcde | head -c ${LARGEST_COMMAND_OUTPUT + 1}`, { step: "u" }),
      ]),
    );
    expect([short.text, short.command.truncated, short.before]).toEqual(["$(not shell)\n", false, undefined]);
    expect([long.text.length, long.command.truncated]).toEqual([LARGEST_COMMAND_OUTPUT, true]);
  });

  it("fails once with the exit code and both streams, or by its timeout", async () => {
    const world = await taskWorld();
    const [failed, slow] = await world.drive((run) =>
      Promise.all([
        sh(run, `echo out; echo ${SECRET} >&2; exit 3`),
        sh(run, "hold never", { step: "u", timeoutMs: 30 }),
      ]),
    );
    expect(failed.failure.message).toBe("The command exited with code 3.\nstdout:\nout\nstderr:\n[redacted]");
    expect([failed.attempts, failed.failure.category, slow.failure.category]).toEqual([1, "command-failed", "timeout"]);
  });

  it("runs again when its keeper is lost", async () => {
    const world = await taskWorld();
    const running = world.drive((run) =>
      sh(run, 'echo $PPID >> "$CONTROL/keepers"; [ $(count keepers) = 2 ] || hold go; echo done'),
    );
    const keeper = await world.marked("keepers");
    process.kill(keeper, "SIGKILL");
    await until(() => !isAlive(keeper));
    world.open("go");
    expect(await running).toMatchObject({ ok: true, text: "done", attempts: 2 });
  });
});
