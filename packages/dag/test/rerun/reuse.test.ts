import { readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { projectPaths } from "@dogged/core";
import { writeFiles } from "@dogged/testkit";
import { expect, test } from "vitest";
import { planLines } from "../../src/operations/rerun-plan.js";
import { statuses } from "../project.js";
import { AGENT, counted, DAILY, failedDaily, family } from "./family.js";

const journalOf = (it, id) => {
  const { journal } = it.paths(id);
  return readdirSync(journal).map((name) => [name, readFileSync(join(journal, name), "utf8")]);
};

test("after a fix by hand only verify and review run, and results keep their origin through later reruns", async () => {
  const it = await failedDaily();
  const journal = journalOf(it, "r");
  it.write({ "src/a.txt": "good" });
  expect(await it.plan()).toMatchObject({
    ok: true,
    reset: ["verify", "review"],
    reused: ["plan", "implement"],
    reasons: ["workspace-drift-scoped"],
    drift: [{ path: "src/a.txt", verdict: "amends-output" }],
    saved: { calls: 2, cost: 1 },
  });
  expect(await it.rerun({}, { id: "c" })).toMatchObject({ status: "succeeded", calls: 1, lineage: ["r"] });
  expect(it.started()).toEqual(["verify", "review"]);
  expect(journalOf(it, "r")).toEqual(journal);

  const { nodes, lineage } = await it.rerun({ from: ["review"] });
  expect(it.started()).toEqual(["review"]);
  expect(lineage).toEqual(["c", "r"]);
  expect(nodes.plan).toMatchObject({ output: "plan", cost: 0.5, origin: "r" });
  expect(nodes.verify.origin).toBe("c");
});

test("unclaimed drift blocks with the path and a command that works, and takes nothing from the parent", async () => {
  const it = await failedDaily();
  it.write({ "src/a.txt": "good", "my notes.txt": "" });
  await expect(it.rerun()).rejects.toMatchObject({
    code: "workspace-drift",
    message: expect.stringContaining("my notes.txt"),
    hint: expect.stringContaining("dogged rerun r --accept-drift 'my notes.txt'"),
  });
  expect(await it.ids()).toEqual(["r"]);
  expect((await it.rerun({ acceptDrift: ["my notes.txt"] })).status).toBe("succeeded");
  expect(await it.plan()).toMatchObject({ ok: true, drift: [], reasons: ["nothing-to-rerun"] });
});

test("a request that is too narrow, or names what is not there, says what would work", async () => {
  const it = await failedDaily();
  it.write({ "docs/task.md": "another" });
  expect(await it.plan({ from: ["verify"] })).toMatchObject({ ok: false, commands: ["dogged rerun r --all"] });
  it.write({ "docs/task.md": "task" });
  expect((await it.plan({ from: ["review"] })).commands[0]).toBe("dogged rerun r --from verify --from review");
  await expect(it.plan({ from: ["verfy"] })).rejects.toThrow(/Did you mean "verify"/);
  await expect(it.plan({ prompts: { verify: "x" } })).rejects.toMatchObject({ code: "invalid-prompt" });
  await expect(it.plan({ prompts: { implement: "x" } })).rejects.toMatchObject({
    hint: "dogged rerun r --from implement --from verify --prompt implement=x",
  });
});

test("a join that finished with one side skipped runs again with that side", async () => {
  const it = await family();
  const flow = (condition) => ({
    nodes: {
      top: { call: "top" },
      left: { needs: ["top"], call: "left" },
      right: { needs: ["top"], call: "right", if: condition },
      join: { needs: ["left", "right"], call: "{{ nodes.right.status }}" },
    },
  });
  await it.run(flow("false"));
  expect(await it.plan()).toMatchObject({ reset: [] });
  expect(await it.plan({ from: ["right"] })).toMatchObject({ ok: true, reset: ["right", "join"] });
  it.save(flow("true"));
  it.calls.length = 0;
  expect((await it.rerun()).nodes.join.output).toBe("succeeded");
  expect(it.calls).toEqual(["right", "join"]);
});

test("an edit between a check and its approval makes the check stale, and the approval is asked again", async () => {
  const it = await family({ "a.txt": "" });
  await it.run({
    nodes: {
      build: { run: counted("echo 1 > out.txt"), writes: ["out.txt"] },
      check: { needs: ["build"], run: counted("true") },
      ship: { needs: ["check"], approval: "Ship?" },
    },
  });
  it.write({ "a.txt": "edited" });
  for (const _asked of ["for the old files", "for the new"]) {
    await it.runtime.command("r", { type: "approve" });
    await it.resume();
  }
  expect((await it.runtime.status("r")).status).toBe("succeeded");
  it.started();
  expect((await it.rerun()).status).toBe("awaiting-approval");
  expect(it.started()).toEqual(["check"]);
});

test("the plan and the rerun warn of an edit that the checks of a reused node have not seen", async () => {
  const it = await family();
  it.scripts({ checked: "echo 1 > a.txt", plain: "echo 1 > b.txt" });
  await it.run({
    nodes: {
      checked: { prompt: "Write", check: "test -e a.txt", writes: ["a.txt"] },
      plain: { needs: ["checked"], prompt: "Write", writes: ["b.txt"] },
    },
  });
  expect((await it.plan()).unchecked).toBeUndefined();
  it.write({ "a.txt": "edited", "b.txt": "edited" });
  expect((await it.plan({ all: true })).unchecked).toBeUndefined();
  const plan = await it.plan();
  expect(plan.unchecked).toEqual(["a.txt"]);
  expect(planLines(plan).map((line) => JSON.stringify(line))).toContainEqual(
    expect.stringMatching(/a\.txt.*its checks do not run again/),
  );
  const summaries = [];
  for await (const { event } of it.runtime.events((await it.rerun()).id)) summaries.push(event.summary);
  expect(summaries).toContainEqual(expect.stringMatching(/^warning: edited since .* not run again: a\.txt$/m));
});

test("an edit during the run makes stale only the nodes that had not seen it", async () => {
  const reader = { run: "cat in.txt", reads: ["in.txt"] };
  const it = await family({ "in.txt": "1" });
  await it.run({ nodes: { early: reader, ask: { approval: "?" }, late: { needs: ["ask"], ...reader } } });
  it.write({ "in.txt": "2" });
  for (const _asked of [1, 2]) {
    await it.runtime.command("r", { type: "approve" });
    await it.resume();
  }
  expect(await it.plan()).toMatchObject({ ok: true, reset: ["early"], reused: ["ask", "late"] });
});

test("a fixed command, a fixed script and an always-run node are not served from the parent", async () => {
  const flow = (word) => ({
    nodes: {
      one: { run: counted(`echo ${word} > one.txt`), writes: ["one.txt"] },
      two: { run: counted("sh tools/two.sh"), writes: ["two.txt"] },
      three: { run: counted("true"), alwaysRun: true },
      four: { run: counted("true"), reads: ["tools/other.sh"] },
    },
  });
  const it = await family({ "tools/two.sh": "echo bad > two.txt", "tools/other.sh": "" });
  const file = join(it.root, "flow.json");
  it.write({ "flow.json": JSON.stringify(flow("bad")) });
  await it.run(undefined, { file });
  it.started();
  it.write({ "flow.json": JSON.stringify(flow("good")), "tools/two.sh": "echo good > two.txt" });
  await it.rerun();
  expect(it.started().sort()).toEqual(["one", "three", "two"]);
  expect([it.read("one.txt"), it.read("two.txt")]).toEqual(["good\n", "good\n"]);
});

test("a new argument or spec redefines its readers, and another agent redefines nothing", async () => {
  const it = await family({ "spec.md": "- one" });
  const nodes = { a: { prompt: "{{ args.x }}" }, b: { prompt: "b", spec: "spec.md" }, c: { prompt: "c" } };
  await it.run({ args: { x: "1" }, nodes });
  const agentCmd = `${AGENT}; true`;
  expect((await it.plan({ agentCmd })).reset).toEqual([]);
  expect((await it.plan({ args: { x: "2" } })).reset).toEqual(["a"]);
  it.write({ "spec.md": "- two" });
  expect(await it.plan()).toMatchObject({ ok: true, reset: ["b"], drift: [] });
  await it.rerun({ agentCmd });
  expect((await it.plan()).reset).toEqual([]);
});

test("a deleted output is reported by path, and can be accepted or made again", async () => {
  const it = await family();
  await it.run({
    nodes: {
      make: { run: "echo 1 > out.txt", writes: ["out.txt"] },
      use: { needs: ["make"], run: "cat out.txt", reads: ["out.txt"] },
    },
  });
  it.remove("out.txt");
  expect(await it.plan()).toMatchObject({
    reset: ["make", "use"],
    drift: [{ path: "out.txt", verdict: "missing-output", node: "make" }],
  });
  expect((await it.plan({ acceptDrift: ["out.txt"] })).reset).toEqual([]);
  expect((await it.rerun({ from: ["make"] })).status).toBe("succeeded");
  expect(it.read("out.txt")).toBe("1\n");
});

test("an ignored file counts once it is declared, and a link counts as a link", async () => {
  const it = await family({ ".gitignore": "gen/\n", "gen/in.txt": "1", "gen/other.txt": "1", "a/x": "", "b/x": "" });
  symlinkSync("a", join(it.root, "link"));
  await it.run({ nodes: { gen: { run: "true", reads: ["gen/in.txt"] }, link: { run: "true", reads: ["link"] } } });
  it.write({ "gen/in.txt": "2", "gen/other.txt": "2" });
  expect(await it.plan()).toMatchObject({ ok: true, reset: ["gen"], drift: [{ path: "gen/in.txt" }] });
  rmSync(join(it.root, "link"));
  symlinkSync("b", join(it.root, "link"));
  expect((await it.plan()).reset).toEqual(["gen", "link"]);
});

test.each([false, true])(
  "a descendant whose inputs turn out identical is reused after all (rollback: %s)",
  async (rollback) => {
    const it = await family({ "in.txt": "a 1" });
    await it.run({
      nodes: {
        cut: { run: counted("cut -c1 in.txt > mid.txt"), reads: ["in.txt"], writes: ["mid.txt"] },
        copy: { needs: ["cut"], run: counted("cat mid.txt >> out.txt"), reads: ["mid.txt"], writes: ["out.txt"] },
        vague: { needs: ["cut"], run: counted("true"), writes: [] },
      },
    });
    it.started();
    it.write({ "in.txt": "a 2" });
    expect((await it.rerun({ rollback })).nodes.copy).toMatchObject({ status: "succeeded", origin: "r" });
    expect([it.started(), it.read("out.txt")]).toEqual([["cut", "vague"], "a\n"]);
    it.write({ "in.txt": "b 2" });
    await it.rerun({ rollback: true });
    expect([it.started().sort(), it.read("out.txt")]).toEqual([["copy", "cut", "vague"], "b\n"]);
  },
);

test("of a fan-out that failed, the items whose files are the same are kept", async () => {
  const it = await family({ "a.txt": "ok", "b.txt": "no", "c.txt": "ok" });
  const body = { run: counted('grep -q ok "$FILE"'), env: { FILE: "{{ item }}" }, reads: ["{{ item }}"] };
  await it.run({ nodes: { all: { each: ["a.txt", "b.txt", "c.txt"], do: body } } });
  it.started();
  it.write({ "b.txt": "ok", "c.txt": "ok too" });
  expect((await it.rerun()).status).toBe("succeeded");
  expect(it.started().sort()).toEqual(["all/1", "all/2"]);
  await it.rerun({ from: ["all"] });
  expect(it.started()).toHaveLength(3);
});

test("finished external effects are repeated only with consent, also inside a group that failed", async () => {
  const it = await family();
  const inner = { send: { call: "send", effects: "external" }, next: { needs: ["send"], call: "fail" } };
  await it.run({ nodes: { deploy: { call: "deploy", effects: "external" }, group: { each: [1], nodes: inner } } });
  await expect(it.rerun({ all: true })).rejects.toMatchObject({
    code: "consent-required",
    hint: "dogged rerun r --all --repeat-effects deploy --repeat-effects group",
  });
  it.calls.length = 0;
  await it.rerun({ repeatEffects: ["group"] });
  expect(it.calls).toEqual(["group/0/send", "group/0/next"]);
});

test("a review whose findings are only advice is reused, and any other allowed failure is not", async () => {
  const it = await family();
  it.scripts({ advice: "echo 'VERDICT: request-changes'" });
  await it.run({
    nodes: {
      advice: { prompt: "?", review: "design", allowFailure: true },
      lint: { call: "fail", allowFailure: true },
      after: { needs: ["advice"], call: "fail" },
    },
  });
  expect(await it.plan()).toMatchObject({ reused: ["advice"], reset: ["lint", "after"] });
  expect(statuses(await it.rerun())).toEqual({ advice: "failed", lint: "failed", after: "failed" });
  expect(it.calls.filter((id) => id === "after")).toHaveLength(2);
});

test("a missing snapshot blocks all but starting anew", async () => {
  const it = await failedDaily();
  const { trees } = await it.data();
  const { snapshots } = projectPaths(it.runtime.host.project);
  rmSync(join(snapshots, "objects", trees.start.slice(0, 2), trees.start.slice(2)));
  expect(await it.plan()).toMatchObject({
    ok: false,
    reasons: ["snapshot-missing"],
    commands: ["dogged rerun r --all"],
  });
  expect(await it.plan({ all: true, rollback: true })).toMatchObject({ ok: false, commands: ["dogged rerun r --all"] });
  await it.rerun({ all: true });
  expect(it.started()).toEqual(Object.keys(DAILY.nodes).slice(0, 3));
});

test("a node that wrote to DOGGED_ARTIFACTS runs again, as the rerun has a folder of its own", async () => {
  const it = await family();
  const note = { run: 'echo x > "$DOGGED_ARTIFACTS/note"' };
  const use = { needs: "note", run: 'cat "$DOGGED_ARTIFACTS/note" && test -e "$OUT/go"' };
  await it.run({ nodes: { note, use } });
  writeFiles(it.out, { go: "" });
  expect((await it.rerun()).nodes.use).toMatchObject({ status: "succeeded", output: "x" });
});
