import { rmSync } from "node:fs";
import { join } from "node:path";
import { runReadmeExample, writeFiles } from "@dogged/testkit";
import { expect, test } from "vitest";
import { project, statuses } from "./project.js";

const FIX = `
name: fix
args:
  task: { required: true }
nodes:
  plan:
    prompt: "Plan this: {{ args.task }}"
    role: planner
    reads: [docs/**]
  implement:
    needs: [plan]
    prompt: "Carry out this plan: {{ nodes.plan.output }}"
    writes: [src/**]
  verify:
    needs: [implement]
    run: test -f src/a.js
    reads: [src/**, test/**]
  notes:
    needs: [verify]
    run: printf %s "$PLAN" > NOTES.md
    env: { PLAN: "{{ nodes.plan.output }}" }
    writes: [NOTES.md]
  ship:
    needs: [notes]
    approval: Ship it?
`;
const agentCmd = `case $DOGGED_STEP in plan) cat;; *) mkdir -p src; cat > src/a.js; echo done;; esac`;

test("agents, commands and an approval pass values along, and record what a rerun needs", async () => {
  const { run, resume, runtime, read, data } = await project();
  const task = "$(touch pwned) {{ args.task }}";
  const waiting = await run(FIX, { agentCmd, args: { task } });
  expect(waiting).toMatchObject({
    status: "awaiting-approval",
    calls: 2,
    nodes: { ship: { status: "awaiting-approval" } },
  });
  expect(read("NOTES.md")).toBe(`Plan this: ${task}`);
  expect(read("src/a.js")).toBe(`Carry out this plan: Plan this: ${task}`);
  expect(read("pwned")).toBeUndefined();

  expect(await runtime.command("r", { type: "approve" })).toEqual({ wake: true });
  expect(await resume()).toMatchObject({ status: "succeeded", message: "5 succeeded.", calls: 2 });
  const { nodes, trees } = await data();
  expect(nodes.implement).toMatchObject({ changed: ["src/a.js"], calls: 1, usage: { cost: 0.5 }, output: "done" });
  expect(nodes.implement.definition).toMatch(/^\w{20}$/);
  expect(nodes.implement.inputs).toMatch(/^\w{20}$/);
  expect(nodes.implement.spans[0].before).toBe(trees.start);
  expect(nodes.notes.spans[0].after).toBe(trees.end);
  expect(trees.end).not.toBe(trees.start);
});

test("resuming a failed run retries its failed nodes and reuses the rest", async () => {
  const { run, resume, root, readOut } = await project();
  const nodes = {
    first: { run: 'echo x >> "$OUT/first"' },
    check: { needs: "first", run: "echo no such file; test -f fixed" },
    last: { needs: "check", run: "echo $DOGGED_STEP" },
  };
  const failed = await run({ nodes });
  expect(statuses(failed)).toEqual({ first: "succeeded", check: "failed", last: "skipped" });
  expect(failed.message).toBe("1 succeeded, 1 failed, 1 skipped. check: The command exited with code 1.");
  writeFiles(root, { fixed: "" });
  expect(await resume()).toMatchObject({
    status: "succeeded",
    nodes: { check: { tries: 2 }, last: { output: "last" } },
  });
  expect(readOut("first")).toBe("x\n");
});

test("a resume names what has changed under it: a finished node's file, and the workflow", async () => {
  const { run, resume, save, root, warnings } = await project();
  const nodes = {
    make: { run: "echo x > made", reads: "dcos/**" },
    check: { needs: "make", run: "false", reads: "." },
  };
  await run({ nodes });
  await resume();
  expect(warnings.splice(0)).toEqual(["make reads dcos/**, which matches no file."]);
  rmSync(join(root, "made"));
  save({ nodes: { ...nodes, check: { run: "true" } } });
  expect((await resume()).status).toBe("failed");
  expect(warnings).toEqual([
    expect.stringMatching(/flow.yaml has changed.*dogged rerun r/),
    expect.stringMatching(/^Changed since the last node finished: made\./),
  ]);
  await expect(resume({ amendments: { model: "m" } })).rejects.toMatchObject({ code: "invalid-input" });
});

test("the README's example prints what it promises", async () => {
  const { printed, promised } = await runReadmeExample(new URL("..", import.meta.url));
  expect(printed).toBe(promised);
});
