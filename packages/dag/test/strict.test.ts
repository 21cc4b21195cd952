import { expect, test } from "vitest";
import { compileWorkflow } from "../src/index.js";
import { project, statuses } from "./project.js";
import { family } from "./rerun/family.js";

const HIDING = "sh -c 'echo red; exit 3' | tail -n 1";

async function compile(flow) {
  const { runtime, save, file } = await project();
  save(flow);
  return compileWorkflow(file, runtime.host, { anyAgent: true });
}

test("a run node hides a failure as the shell does, with a warning, unless it or its file is strict", async () => {
  const plain = await project();
  const view = await plain.run({ nodes: { a: { run: HIDING }, b: { run: HIDING, strict: true } } });
  expect(view.nodes).toMatchObject({ a: { status: "succeeded" }, b: { status: "failed", output: "red" } });
  expect((await plain.data()).nodes.b.details.exitCode).toBe(3);
  expect(plain.warnings).toEqual([expect.stringMatching(/flow.yaml, node a: A failure of `sh -c .*`strict: true`/)]);

  const strict = await project();
  const nodes = { a: { run: HIDING, strict: false }, b: { each: [1], nodes: { c: { run: "false\necho done" } } } };
  expect(statuses(await strict.run({ strict: true, nodes }))).toMatchObject({ a: "succeeded", b: "failed" });
  expect(strict.warnings).toEqual([]);
});

test("only `strict: true` changes a node's definition", async () => {
  const compiled = await Promise.all(
    [undefined, false, true].map((strict) => compile({ nodes: { a: { run: HIDING, strict } } })),
  );
  const [unsaid, off, on] = compiled.map(({ workflow }) => workflow.graph.nodes[0]);
  expect([unsaid.spec, off.definition]).toEqual([HIDING, unsaid.definition]);
  expect(on.definition).not.toBe(unsaid.definition);
});

test("chores and the shipped workflows bring no warning, and a node in a group is named by its path", async () => {
  const nodes = {
    a: { run: "mkdir -p x\necho a; echo b" },
    b: { each: [1], nodes: { c: { run: "npm test; echo done" } } },
  };
  expect((await compile({ nodes })).warnings).toEqual([expect.stringContaining("node b/c: A failure of `npm test`")]);
  const { runtime } = await project();
  for (const name of ["fix", "feature", "review", "research"]) {
    const { warnings } = await compileWorkflow(name, runtime.host, { anyAgent: true });
    expect(warnings.filter((warning) => warning.includes("hidden"))).toEqual([]);
  }
});

test("a strict node is stale after an edit of the script that it runs", async () => {
  const it = await family({ "gen.sh": "echo one > out.txt" });
  await it.run({ nodes: { gen: { run: "sh gen.sh | cat", strict: true, writes: ["out.txt"] } } });
  it.write({ "gen.sh": "echo two > out.txt" });
  expect((await it.plan()).nodes).toMatchObject([{ action: "reset", path: "gen.sh" }]);
});
