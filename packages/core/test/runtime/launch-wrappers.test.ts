import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DoggedError } from "@dogged/errors";
import { describe, expect, it } from "vitest";
import { checkStart, createLocalExecutor, runCommandTask } from "../../src/index.js";
import { createWorld, HELD, isAlive } from "./world.js";

/** Runs each process through a script of its own, which adds the wrapper's name to `$WRAPPED`. */
function wrapperOf(name: string, seen = []) {
  return {
    name,
    async wrap(launch, details) {
      seen.push(details);
      const script = join(details.directory, "wrap.sh");
      writeFileSync(script, `export WRAPPED="$WRAPPED/${name}"; exec "$@"`);
      return { ...launch, program: "/bin/sh", args: [script, launch.program, ...launch.args] };
    },
  };
}

const withWrappers = (world, launchWrappers, { executors, ...options } = {}) =>
  world.runtimeWith({ plugins: [{ name: "wrappers", launchWrappers, executors }], ...options });

const finish = async (world, runtime, items, more = {}) =>
  (await world.start({ stages: items.map((item) => [item]) }, more, runtime)).done;

const SAY = 'echo "$WRAPPED"';

describe("a launch wrapper", () => {
  it("starts agents, checks, commands and set-up, also in a run inside the run", async () => {
    const world = await createWorld();
    const seen = [];
    const isolate = { setup: `${SAY} > "$CONTROL/setup"` };
    const items = [{ agent: SAY }, { sh: SAY, purpose: "check" }, { sh: SAY, isolate }];
    const runtime = withWrappers(world, [wrapperOf("box", seen)]);
    const labels = { sandbox: "on" };
    const view = await finish(world, runtime, [...items, { child: { stages: [[{ sh: SAY }]] } }], { labels });
    expect(view).toMatchObject({ status: "succeeded", texts: ["/box", "/box", "/box", "/box"] });
    expect(readFileSync(join(world.control, "setup"), "utf8")).toBe("/box\n");
    expect(seen.map(({ purpose }) => purpose)).toEqual(["agent", "check", "setup", "command", "command"]);
    expect(seen[0]).toMatchObject({ runId: "r", step: "s0-0", agent: { name: "agent-0" }, access: "write" });
    expect(seen[4]).toMatchObject({ runId: "r+s3-0", run: { id: "r", kind: "plan", labels } });
  });

  it("refuses a start that is only tried, as it would refuse the start", async () => {
    const world = await createWorld();
    const check = async () => {
      throw new DoggedError("no-box", "There is no box.", { hint: "Get one." });
    };
    const run = { kind: "plan", request: { stages: [] } };
    const { host } = withWrappers(world, [{ ...wrapperOf("box"), check }]);
    await expect(checkStart(host, run)).rejects.toMatchObject({ code: "no-box" });
    expect(await checkStart(world.runtime.host, run)).toHaveProperty("input");
  });

  it("is told which folders the step writes to, and which it only reads", async () => {
    const world = await createWorld();
    const seen = [];
    const items = [{ sh: "true" }, { sh: "pwd", isolate: true }, { agent: "echo read", access: "read-only" }];
    const { texts, artifacts } = await finish(world, withWrappers(world, [wrapperOf("box", seen)]), items);
    expect(seen.map(({ folders }) => folders)).toEqual([
      { read: [], write: [world.root, artifacts] },
      { read: [world.root], write: [texts[1], artifacts] },
      { read: [world.root], write: [artifacts, expect.stringMatching(/\/driver$/)] },
    ]);
  });

  it("starts the repair of an answer too", async () => {
    const world = await createWorld();
    const agent = `${SAY} >> "$CONTROL/said"; if [ -z "$CONVERSATION" ]; then echo prose; else echo '{"a":1}'; fi`;
    const runtime = withWrappers(world, [wrapperOf("box")]);
    expect(await finish(world, runtime, [{ agent, schema: { type: "object" } }])).toMatchObject({
      status: "succeeded",
    });
    expect(readFileSync(join(world.control, "said"), "utf8")).toBe("/box\n/box\n");
  });

  it("lies around those before it, and is passed over in a run that it does not apply to", async () => {
    const world = await createWorld();
    const chosen = { ...wrapperOf("chosen"), appliesTo: ({ labels }) => labels.sandbox === "on" };
    const runtime = withWrappers(world, [wrapperOf("inner"), chosen, wrapperOf("outer")]);
    expect((await finish(world, runtime, [{ sh: SAY }])).texts).toEqual(["/outer/inner"]);
    const labelled = await finish(world, runtime, [{ sh: SAY }], { id: "on", labels: { sandbox: "on" } });
    expect(labelled.texts).toEqual(["/outer/chosen/inner"]);
  });

  it("may write to the workspace without the step being blamed", async () => {
    const world = await createWorld();
    const wrap = (launch) => {
      writeFileSync(join(world.root, "mount-point"), "");
      return launch;
    };
    const runtime = withWrappers(world, [{ name: "box", wrap }]);
    expect(await finish(world, runtime, [{ agent: "echo done", writes: [] }])).toMatchObject({ status: "succeeded" });
  });

  it("is not asked again for a process that is adopted after a crash", async () => {
    const world = await createWorld();
    const request = { stages: [[{ agent: `${HELD.agent}; ${SAY}` }], [{ sh: SAY }]] };
    const owner = world.owner({ request, wrapped: "first" });
    const agent = await world.marked("starts");
    await owner.kill();
    const seen = [];
    const { done } = await withWrappers(world, [{ ...wrapperOf("second", seen), name: "env" }]).resume("r");
    expect(isAlive(agent)).toBe(true);
    world.open("go");
    expect(await done).toMatchObject({ status: "succeeded", texts: ["first", "/second"] });
    expect([world.marks("starts"), seen.map(({ step }) => step)]).toEqual([[agent], ["s1-0"]]);
  });

  const refuse = () => Promise.reject(new DoggedError("no-sandbox", "There is none.", { hint: "Install it." }));

  it.each([
    ["refuses an agent", "agent", refuse, { reason: "no-sandbox", hint: "Install it." }],
    ["refuses a command", "sh", refuse, { reason: "no-sandbox", message: "There is none." }],
    ["throws", "sh", () => Promise.reject(new Error("oops")), { message: 'The launch wrapper "box" failed: oops' }],
    ["returns nothing", "agent", () => undefined, { reason: "launch-wrapper-failed" }],
  ])("that %s starts nothing, and the run can be resumed", async (_name, key, wrap, expected) => {
    const world = await createWorld();
    const view = await finish(world, withWrappers(world, [{ name: "box", wrap }]), [{ [key]: `mark starts; ${SAY}` }]);
    expect(view).toMatchObject({ status: "failed", openSteps: [], ...expected });
    expect(world.marks("starts")).toEqual([]);
    const resumed = await world.resume(withWrappers(world, [wrapperOf("box")]));
    expect(resumed).toMatchObject({ status: "succeeded", texts: ["/box"] });
  });
});

describe("an executor that does not wrap launches", () => {
  const executors = [{ name: "plain", create: createLocalExecutor }];
  const refusal = { code: "launch-not-wrapped", message: expect.stringMatching(/"plain".*"box"/) };

  it("cannot start a run that a wrapper applies to", async () => {
    const world = await createWorld();
    const runtime = withWrappers(world, [wrapperOf("box")], { executors });
    await expect(finish(world, runtime, [{ sh: "true" }], { executor: "plain" })).rejects.toMatchObject(refusal);
    expect(existsSync(world.paths().directory)).toBe(false);
  });

  it("cannot resume one, or run a step of an operation on it, but can cancel it", async () => {
    const world = await createWorld();
    const unused = { ...wrapperOf("box"), appliesTo: () => false };
    await finish(world, withWrappers(world, [unused], { executors }), [{ sh: "false" }], { executor: "plain" });
    const runtime = withWrappers(world, [wrapperOf("box")], { executors });
    await expect(runtime.resume("r")).rejects.toMatchObject(refusal);
    const verify = (run) => runCommandTask(run, { step: "verify", command: "touch ran" });
    await expect(runtime.operate("r", {}, verify)).rejects.toMatchObject(refusal);
    await runtime.command("r", { type: "cancel" });
    expect([(await runtime.status("r")).status, existsSync(join(world.root, "ran"))]).toEqual(["cancelled", false]);
  });
});
