import { basename } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { project } from "./harness.js";

const FLOW = `
args: { word: { required: true } }
nodes:
  ok: { approval: "Say {{ args.word }}?" }
  say: { needs: ok, run: 'printf %s "$WORD" > said', env: { WORD: "{{ args.word }}" }, writes: said }
`;

test("a DAG is planned, waits for its approval, goes on in the background and is reported", async () => {
  const { run, read } = project(onTestFinished, { "flows/flow.yaml": FLOW });
  const start = ["-C", "flows", "run", "flow.yaml", "--arg", "word=a=b"];
  expect((await run([...start, "--dry-run"])).stdout).toMatch(/^1\. ok .*\n2\. say .*writes.*It calls no agent/s);
  const waiting = await run([...start, "--json"]);
  expect([waiting.code, waiting.json().nodes]).toMatchObject([
    3,
    { ok: { status: "awaiting-approval" }, say: { status: "pending" } },
  ]);
  expect((await run(["approve", "last", "-m", "Go"])).code).toBe(0);
  expect((await run(["wait", "last"])).code).toBe(0);
  expect(read("said")).toBe("a=b");
  const [status, report] = await Promise.all([run(["status", "last"]), run(["report", "last"])]);
  expect(status.stdout).toMatch(/say +succeeded .* 1 file changed/);
  expect(report.stdout).toMatch(/```mermaid.*Approval: approved: Say a=b\? \(Go\)/s);
});

test("init copies the shipped workflows, and keeps one that is there", async () => {
  const { json, read } = project(onTestFinished, { ".dogged/workflows/fix.yaml": "mine" });
  const created = (await json("init")).created.map((path: string) => basename(path));
  expect(created.sort()).toEqual(["config.yaml", "feature.yaml", "research.yaml", "review.yaml"]);
  expect([read(".dogged/workflows/fix.yaml"), read(".dogged/workflows/feature.yaml")]).toEqual([
    "mine",
    expect.stringContaining("design-review:"),
  ]);
});

test("init names the worktree's set-up, and says when it did not write it", async () => {
  const { run } = project(onTestFinished, { "package.json": "{}", "package-lock.json": "{}" });
  expect((await run(["init"])).stdout).toContain("Worktree set-up: npm ci\n");
  expect((await run(["init"])).stdout).toContain("Worktree set-up: npm ci (not written");
});

test("validate names the file, line and column, and exits 2", async () => {
  const { run } = project(onTestFinished, { "flow.yaml": "nodes:\n  a: { prompt: x, role: planer }\n" });
  const { code, stderr } = await run(["validate", "flow.yaml"]);
  expect([code, stderr]).toEqual([
    2,
    expect.stringContaining('flow.yaml:2:19: There is no role "planer". Did you mean "planner"?'),
  ]);
});
