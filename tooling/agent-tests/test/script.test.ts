import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type ModelScript, until } from "@dogged/testkit";
import { expect, onTestFinished, test } from "vitest";
import { agentSandbox, startDogged } from "../src/index.js";

const FLOW = `import { z } from "zod";
import type { Context } from "@dogged/script";

export default async function (ctx: Context) {
  console.log("This must stay off stdout.");
  ctx.phase("write");
  const schema = z.object({ file: z.string() });
  const written = await ctx.fanOut(["a", "b"], 2, (name) => ctx.agent({ prompt: "WRITE " + name, schema, worktree: true }));
  const inputs = written.map(({ structured }) => structured!.file);
  const verdicts: string[] = [];
  for (;;) {
    ctx.phase("review");
    const review = await ctx.review({ prompt: "REVIEW", inputs });
    verdicts.push(review.verdict);
    if (review.approved) return { verdicts, text: (await ctx.run("cat a.txt b.txt")).text };
    ctx.phase("fix");
    await ctx.agent({ prompt: "FIX " + review.findings[0].file, role: "implementer" });
  }
}
`;

const FINDING = { severity: "major", file: "b.txt", issue: "It is wrong." };

function modelFor(asked: string[], hold: boolean): ModelScript {
  return ({ messages }) => {
    const prompt = messages.findLast(({ role }) => role === "user")?.text ?? "";
    const [task = "", verb, name] = /(WRITE|FIX|REVIEW) ?([\w.]*)/.exec(prompt) ?? [];
    const hasWritten = messages.some(({ role }) => role === "tool");
    asked.push(hasWritten ? `${task} done` : task);
    const write = (path: string, content: string) => ({ tool: { name: "write", args: { path, content } } });
    if (verb === "WRITE") {
      return hasWritten
        ? { text: JSON.stringify({ file: `${name}.txt` }) }
        : write(`${name}.txt`, name === "a" ? "good\n" : "buggy\n");
    }
    if (verb === "FIX") return hasWritten ? { text: "Fixed.", hold } : write(`${name}`, "mended\n");
    const review = prompt.includes("buggy")
      ? { verdict: "request-changes", findings: [FINDING] }
      : { verdict: "approve" };
    return { text: JSON.stringify(review) };
  };
}

test.each([
  ["undisturbed", false],
  ["with its runner killed during the fix", true],
])("a fan-out, review and fix script runs on pi, %s", async (_how, kills) => {
  const asked: string[] = [];
  const sandbox = await agentSandbox(
    "pi",
    { script: modelFor(asked, kills), files: { "flow.ts": FLOW } },
    onTestFinished,
  );
  let running = startDogged(sandbox, "run", "flow.ts", "--agent", "pi", "--id", "flow", "--json");
  if (kills) {
    await until(() => asked.includes("FIX b.txt done"), 250_000);
    running.process.kill("SIGKILL");
    await running.finished;
    sandbox.model.release();
    running = startDogged(sandbox, "resume", "flow", "--json");
  }
  const { code, stdout, stderr } = await running.finished;

  expect(code, stderr).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    ...{ status: "succeeded", calls: 5, failedCalls: [], misses: [], drift: [] },
    result: { verdicts: ["request-changes", "approve"], text: "good\nmended" },
    phases: ["write", "review", "fix", "review"].map((name) => ({ name })),
  });
  expect(readFileSync(join(sandbox.project, "b.txt"), "utf8")).toBe("mended\n");
  expect(asked.sort()).toEqual([
    "FIX b.txt",
    "FIX b.txt done",
    "REVIEW",
    "REVIEW",
    "WRITE a",
    "WRITE a done",
    "WRITE b",
    "WRITE b done",
  ]);
});
