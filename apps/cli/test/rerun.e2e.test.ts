import { until } from "@dogged/testkit";
import { expect, onTestFinished, test } from "vitest";
import { COUNT, hold, isAlive, project } from "./harness.js";

const AGENT = `${COUNT}; case $DOGGED_STEP in implement) echo bad > a.txt; echo done;; *review) echo "VERDICT: approve";; *) echo words;; esac`;

test("the daily case: after a fix by hand, `feature` costs no planning or implementing call", async () => {
  const it = project(onTestFinished, { "a.txt": "" });
  const args = ["--arg", "task=Do it", "--arg", "check=grep -q good a.txt", "--agent-cmd", AGENT];
  expect((await it.run(["run", "feature", "--id", "first", ...args])).code).toBe(1);
  const before = it.lines("starts").length;
  it.write({ "a.txt": "good" });

  const { stdout } = await it.run(["rerun", "last", "--plan"]);
  expect(stdout).toMatch(/^implement +reuse +succeeded\nverify +reset +failed$/m);
  expect(stdout).toMatch(/a\.txt +amends-output +implement.*saves 6 agent calls/s);
  const [, ...command] = /To do exactly this: (.*)/.exec(stdout)[1].split(" ");
  const rerun = [...command, "--id", "second", "--request-id", "k", "--json"];
  const second = await it.run(rerun);
  expect([second.code, second.json()]).toMatchObject([0, { id: "second", status: "succeeded", calls: 1 }]);
  expect(second.stderr).toContain("changed: a.txt");
  expect(it.lines("starts").slice(before)).toEqual(["review"]);

  const [replay, resume, status] = await Promise.all([
    it.run([...rerun, "--detach"]),
    it.run(["resume", "first", "--json"]),
    it.json("status", "first"),
  ]);
  expect(replay.json()).toMatchObject({ id: "second", replay: true });
  expect([resume.code, resume.json().error.code]).toEqual([4, "recovery-lease-held"]);
  expect(status).toMatchObject({ status: "failed", child: "second" });
});

test("a blocked plan exits 4, bad input exits 2, and a goal is told what to use instead", async () => {
  const it = project(onTestFinished, { "flow.yaml": "nodes: { a: { run: 'false', reads: flow.yaml } }" });
  await it.run(["run", "flow.yaml", "--id", "r"]);
  await it.run(["goal", "x", "--id", "g", "--check", "true", "--agent-cmd", "echo 'GOAL: complete'"]);
  it.write({ "stray.txt": "" });
  const [plan, rerun, long, goal] = await Promise.all(
    [["r", "--plan"], ["r"], ["r", "--prompt", `a=${"x".repeat(4001)}`], ["g"]].map((args) =>
      it.run(["rerun", ...args, "--json"]),
    ),
  );
  expect([plan.code, rerun.code, long.code, goal.code]).toEqual([4, 4, 2, 2]);
  expect(plan.json()).toMatchObject({ ok: false, reasons: ["workspace-drift"], drift: [{ path: "stray.txt" }] });
  expect(rerun.json().error).toMatchObject({ code: "workspace-drift", hint: expect.stringContaining("stray.txt") });
  expect(long.json().error.message).toContain("4000");
  expect(goal.json().error.hint).toContain("dogged resume g");
});

test("a run that is at work is neither superseded nor rerun; after a crash, edits since then are the user's", async () => {
  const flow = { nodes: { write: { run: `echo node >> a.txt; echo node >> b.txt; ${hold()}`, writes: ["*.txt"] } } };
  const it = project(onTestFinished, { "flow.json": JSON.stringify(flow) });
  const runner = it.start(["run", "flow.json", "--id", "r"]);
  const pid = await it.reached("holding");
  expect((await it.json("supersede", "r")).error.code).toBe("run-busy");
  runner.child.kill("SIGKILL");
  await runner.done;
  expect((await it.json("rerun", "r")).error.code).toBe("run-busy");
  it.release();
  await until(() => !isAlive(pid));
  // A process takes long enough to start that the edit is clearly later than the command's end.
  expect((await it.json("status", "r")).status).toBe("interrupted");
  it.write({ "b.txt": "mine\n" });
  expect((await it.json("supersede", "r")).status).toBe("superseded");
  expect((await it.json("rerun", "r", "--rollback")).status).toBe("succeeded");
  expect([it.read("a.txt"), it.read("b.txt")]).toEqual(["node\n", "mine\nnode\n"]);
});
