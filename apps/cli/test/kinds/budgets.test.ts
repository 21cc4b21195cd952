import { describe, expect, test } from "vitest";
import { COUNT, type Project } from "../harness.js";
import { committed } from "./runs.js";

const script = (body: string) => `export default async (ctx) => { ${body} };`;
const GOAL = { check: 'test "$(wc -l < "$STAGE/starts")" -ge 3' };
const THREE_CALLS = script('for (const prompt of "abc") await ctx.agent(prompt);');

function run(p: Project, name: string, content: string | object) {
  p.write({ [`../stage/${name}`]: typeof content === "string" ? content : JSON.stringify(content) });
  return ["run", `../stage/${name}`];
}

/** Work that takes three agent calls. */
const KINDS = [
  { kind: "goal", args: () => ["goal", "work", "--check", GOAL.check] },
  {
    kind: "workflow",
    args: (p: Project) => run(p, "flow.json", { nodes: { fan: { each: [1, 2, 3], do: { prompt: "work" } } } }),
  },
  { kind: "script", args: (p: Project) => run(p, "flow.mjs", THREE_CALLS) },
  {
    kind: "goal in a workflow",
    args: (p: Project) =>
      run(p, "flow.json", { nodes: { a: { prompt: "work" }, b: { needs: "a", goal: "work", ...GOAL } } }),
  },
  {
    kind: "goal in a script",
    args: (p: Project) =>
      run(
        p,
        "flow.mjs",
        script(`await ctx.agent("a"); await ctx.goal({ objective: "work", checks: [${JSON.stringify(GOAL.check)}] });`),
      ),
  },
  {
    kind: "script in a workflow",
    args(p: Project) {
      run(p, "inner.mjs", THREE_CALLS);
      return run(p, "flow.json", { nodes: { inner: { workflow: "inner.mjs" } } });
    },
  },
];

describe.concurrent.each(KINDS)("a $kind", ({ args }) => {
  test("stops at the config's budget in the same words, and goes on as its hint says", async ({ onTestFinished }) => {
    const p = committed(onTestFinished, { ".dogged/config.yaml": "limits: { maxCalls: 2 }\n" });
    const agent = ["--agent-cmd", `${COUNT}; echo $$ >> code.txt; echo "GOAL: complete"`, "--id", "r"];
    const stopped = await p.run([...args(p), ...agent, "--json"]);
    expect([stopped.code, stopped.json()]).toMatchObject([
      3,
      {
        status: "budget-limited",
        reason: "max-calls",
        message: "The calls budget is used up, at 2 agent calls.",
        hint: "dogged resume r --max-calls 4",
      },
    ]);
    expect(await p.json("resume", "r", "--max-calls", "4")).toMatchObject({ status: "succeeded", calls: 3 });
    expect(p.lines("starts")).toHaveLength(3);
  });
});
