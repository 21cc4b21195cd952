import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { expect, onTestFinished, test } from "vitest";
import { describeEvent, openDogged, reportMarkdown } from "../src/index.js";

async function project(files: Record<string, string>, more: Record<string, string> = {}) {
  const base = scratchDirectory(onTestFinished);
  const cwd = join(base, "work");
  mkdirSync(cwd);
  writeFiles(cwd, files);
  const env = { PATH: process.env.PATH, HOME: base, DOGGED_HOME: join(base, "state"), ...more };
  return { dogged: await openDogged({ cwd, env }), read: (path: string) => readFileSync(join(cwd, path), "utf8") };
}

test("a goal node works in its worktree with its env, waits at its limit, and goes on when that is raised", async () => {
  const goal = { goal: "Three lines", checks: "test $(wc -l < g) = 3", env: { WHO: "me" }, isolate: true, maxTurns: 1 };
  const { dogged, read } = await project({ "flow.json": JSON.stringify({ nodes: { goal } }), g: "" });
  const agentCmd =
    'grep -q "Three lines" && test $(wc -l < g) -lt 3 && echo $WHO >> g; echo Done.; test $(wc -l < g) -lt 3 || echo "GOAL: complete"';
  const limited = await dogged.run({ file: "flow.json", id: "r", agentCmd });
  expect([limited.status, read("g")]).toEqual(["blocked", ""]);
  expect(limited.hint).toBe("dogged resume r --max-turns 2");
  const done = await dogged.resume({ id: "r", limits: { maxTurns: 5 } });
  expect(done).toMatchObject({ status: "succeeded", nodes: { goal: { changed: ["g"], output: "Done." } } });
  expect(read("g")).toBe("me\nme\nme\n");

  const report = await dogged.report({ id: (await dogged.report({ id: "r" })).nodes.goal.child });
  expect(report.steps["checks-0"]).toMatchObject({ status: "failed", category: "command-failed" });
  expect(reportMarkdown(report)).toMatch(/\| turn-1 \|.*claim accepted/s);
});

test("a timeout after which the run goes on has a line of progress", async () => {
  const { dogged } = await project({ "s.mjs": "export default (ctx) => ctx.agent({ prompt: 'go' });" });
  const limits = { turnTimeout: "300ms", maxFailures: 2, maxCalls: 2 };
  await dogged.run({ file: "s.mjs", id: "r", agentCmd: "touch half; sleep 600", limits });
  const lines: string[] = [];
  for await (const { event } of dogged.runtime.events("r"))
    lines.push(...describeEvent(dogged.runtime.host, { id: "r", kind: "script" }, event));
  // On a busy machine the agent may be ended before it has changed anything.
  expect(lines).toContainEqual(
    expect.stringMatching(/: ran out of time, and (carries on|is tried again).*turn timeout/),
  );
});

test("a script is a node whose output is its result, and has a report of its own", async () => {
  const { dogged } = await project({
    "flow.yaml":
      "nodes:\n  s: { workflow: s.mjs, args: { who: you } }\n  n: { needs: s, prompt: '{{ nodes.s.output.said }}!' }",
    "s.mjs": "export default async (ctx) => ({ said: (await ctx.agent({ prompt: 'hi ' + ctx.args.who })).text });",
  });
  const view = await dogged.run({ file: "flow.yaml", id: "r", agentCmd: "cat" });
  expect(view).toMatchObject({ status: "succeeded", calls: 2, nodes: { n: { output: "hi you!" } } });
  const { steps } = await dogged.report({ id: "r+s" });
  expect(Object.values(steps)).toMatchObject([
    { status: "succeeded", artifacts: [{ name: "prompt", text: "hi you" }, { name: "answer" }] },
  ]);
});

test("a report masks secrets, keeps text inert, and still prints when artifacts are damaged", async () => {
  const secret = "sk-test-0123456789abcdefghij";
  const nodes = {
    end: { prompt: `Use ${secret}`, role: "implementer" },
    fan: { needs: "end", each: [1], do: { run: "printf '```\\n<script>|'; exit 1" } },
  };
  const { dogged } = await project({ "flow.json": JSON.stringify({ name: "<b>|", nodes }) }, { API_KEY: secret });
  await dogged.run({ file: "flow.json", id: "r", agentCmd: "tee made.txt | tail -n 1" });
  const whole = await dogged.report({ id: "r" });
  expect(whole.nodes).toMatchObject({
    end: { kind: "prompt", role: "implementer", attempts: 1, changed: ["made.txt"] },
    "fan/0": { kind: "run", status: "failed", category: "command-failed" },
  });
  expect(whole.mermaid).toContain('n0["end: succeeded"]');
  expect(JSON.stringify(whole)).not.toContain(secret);
  expect(reportMarkdown(whole)).toMatch(/- dag: \\<b\\>\\\|.*````text\n```\n<script>\|\n````/s);

  const [prompt, answer] = whole.nodes.end.artifacts;
  rmSync(prompt.path);
  writeFileSync(answer.path, Buffer.from([0x41, 0xff, 0]));
  const damaged = await dogged.report({ id: "r" });
  expect(damaged.nodes.end.artifacts.map(({ name, damaged }) => [name, Boolean(damaged)])).toEqual([
    ["prompt", true],
    ["answer", true],
    ["patch", false],
  ]);
  expect(reportMarkdown(damaged)).toMatch(/\*\*prompt\*\* is damaged.*```diff/s);
});

test("a run's own step may not approve it", async () => {
  const { dogged } = await project({ "flow.yaml": "nodes: { ok: { approval: Ship? } }" }, { DOGGED_RUN_ID: "r" });
  await dogged.run({ file: "flow.yaml", id: "r" });
  await expect(dogged.approve({ id: "r" })).rejects.toMatchObject({ code: "not-for-workers" });
});

test.each([
  ["fix", "plan,implement,verify"],
  ["research", "split,findings,answer,findings/0,findings/1"],
])("the shipped workflow %s runs", async (file, nodes) => {
  const { dogged } = await project({});
  const args = { task: "x", ...(file === "fix" && { check: "true" }) };
  const view = await dogged.run({ file, args, agentCmd: "echo one; echo two" });
  expect([view.status, Object.keys(view.nodes).join()]).toEqual(["succeeded", nodes]);
});

test("an open `check` argument gets all the config's checks, unless one is given", async () => {
  const { dogged } = await project({
    ".dogged/config.yaml": "checks: ['echo one # a comment', 'cd /; false || echo two']",
    "flow.yaml": "args: { check: }\nnodes:\n  n: { run: 'sh -c \"$C\"', env: { C: '{{ args.check }}' } }",
  });
  expect((await dogged.run({ file: "flow.yaml" })).nodes.n.output).toBe("one\ntwo");
  expect((await dogged.run({ file: "flow.yaml", args: { check: "echo own" } })).nodes.n.output).toBe("own");
});

test("a `reads` pattern that matches nothing is a warning, also in a folder that exists", async () => {
  const reads = ["src/**/*.tx", "src/**/*.ts", "src", "*.md", "**/*.ts", "src/deep/a.ts/x"];
  const { dogged } = await project({
    "src/deep/a.ts": "",
    "flow.json": JSON.stringify({ nodes: { n: { run: "true", reads } } }),
  });
  expect((await dogged.validate({ file: "flow.json" })).warnings).toEqual(
    ["src/**/*.tx", "*.md", "src/deep/a.ts/x"].map((pattern) => `n reads ${pattern}, which matches no file.`),
  );
});

test("`validate` warns of `protect` too, and not of what a node says that it writes", async () => {
  const nodes = {
    make: { run: "true", writes: ["out/{{ run.id }}.md", "{gen,lib}/a"] },
    use: { needs: "make", prompt: "x", reads: ["out/*.md", "gen/**", "{a,b}.txt"], protect: ["gen/a", "dcos"] },
    goal: { goal: "x", checks: "true", protect: "sepc.md" },
  };
  const { dogged } = await project({
    ".dogged/config.yaml": "protect: [nope]",
    "flow.json": JSON.stringify({ nodes }),
  });
  expect((await dogged.validate({ file: "flow.json", agentCmd: "cat" })).warnings).toEqual(
    ["use reads {a,b}.txt", "use protects dcos", "goal protects sepc.md", "`protect` has nope"].map(
      (use) => `${use}, which matches no file.`,
    ),
  );
});

test("`writes` and `reads` follow braces, and only a choice that names a place reaches ignored files", async () => {
  const nodes = {
    make: { run: "for f in out/a b.md built.log; do echo x > $f; done", writes: ["{out,*.md,*.log}"] },
    use: { needs: "make", run: "true", reads: ["in/*.{ts,tsx}"] },
    other: { needs: "make", run: "true", reads: ["in/*.js"] },
  };
  const { dogged } = await project({
    ...{ "flow.json": JSON.stringify({ nodes }), ".gitignore": "out\n*.log\n" },
    ...{ "out/keep": "", "in/a.tsx": "", "in/a.js": "" },
  });
  const view = await dogged.run({ file: "flow.json", id: "r" });
  expect([view.status, view.nodes.make.changed]).toEqual(["succeeded", ["b.md", "out/a"]]);
  writeFileSync(join(dogged.runtime.host.project.root, "in/a.tsx"), "edited");
  expect((await dogged.planRerun({ parent: "r" })).reset).toEqual(["use"]);
});

test("a script is warned of a pattern once, however many of its calls have it", async () => {
  const warnings: string[] = [];
  const cwd = scratchDirectory(onTestFinished);
  const env = { PATH: process.env.PATH, DOGGED_HOME: scratchDirectory(onTestFinished) };
  writeFiles(cwd, {
    "s.mjs": `export default async (ctx) => {
      for (const prompt of ["a", "b"]) await ctx.agent({ prompt, protect: ["one"] });
      await ctx.goal({ objective: "x", checks: ["true"], protect: ["one", "two"] });
    };`,
  });
  const dogged = await openDogged({ cwd, env, onWarning: (warning) => warnings.push(warning) });
  await dogged.run({ file: "s.mjs", agentCmd: "echo GOAL: complete" });
  expect(warnings).toEqual(["one", "two"].map((name) => `\`protect\` has ${name}, which matches no file.`));
});

test("approving a script inside a workflow answers with the workflow's run, which goes on", async () => {
  const { dogged } = await project({
    "flow.yaml": "nodes:\n  s: { workflow: s.mjs }",
    "s.mjs": "export default async (ctx) => (await ctx.approval('Go?')).approved;",
  });
  expect((await dogged.run({ file: "flow.yaml", id: "r" })).hint).toBe(
    "dogged approve r s/approval-1, or dogged reject r s/approval-1",
  );
  expect((await dogged.approve({ id: "r+s" })).id).toBe("r");
  expect((await dogged.wait({ id: "r" })).nodes.s.output).toBe(true);
});

test("validation refuses the goals and scripts that could not start, and passes those that can", async () => {
  const nodes = {
    judged: { goal: "x", judge: true },
    reader: { goal: "x", checks: "true", role: "planner" },
    away: { goal: "x", checks: "true", checkDir: ".." },
    both: { goal: "x", readOnly: true, checkDir: "." },
    broken: { workflow: "broken.ts" },
    study: { goal: "x", readOnly: true, role: "planner" },
    common: { workflow: "common.cjs" },
  };
  const lines = Object.entries(nodes).map(([id, node]) => `  ${id}: ${JSON.stringify(node)}`);
  const { dogged } = await project({
    "flow.yaml": ["nodes:", ...lines].join("\n"),
    "broken.ts": "export default (",
    "common.cjs": "module.exports = () => 1;",
  });
  const { problems } = await dogged.validate({ file: "flow.yaml", agentCmd: "cat" }).catch((error) => error);
  expect(problems.map(({ line, message }) => `${line} ${message}`)).toEqual(
    [/^2 .*needs `checks`/, /^3 .*may not write/, /^4 .*of the project/, /^5 .*read-only/, /^6 broken.ts:1/].map(
      (text) => expect.stringMatching(text),
    ),
  );
});
