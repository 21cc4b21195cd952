import { expect, test } from "vitest";
import { reportMarkdown } from "../src/index.js";
import { FIX, repository } from "./repository.js";

const SUITE = `for n in $(seq 40); do echo "ok $n - passing case $n"; done
test -e fixed && echo "ok 41 - the sum" || echo "not ok 41 - the sum"
echo 1..41; test -e fixed`;
const FILES = {
  "suite.sh": SUITE,
  "flow.json": JSON.stringify({ nodes: { a: { run: "sh suite.sh" } } }),
  "s.mjs": "export default async (ctx) => (await ctx.run('sh suite.sh')).text;",
};

test.concurrent("a goal's report leads with its verdict and its diff, and counts the passing tests", async (context) => {
  const { dogged } = await repository(context.onTestFinished, FILES);
  await dogged.goal({ ...FIX, id: "g", checks: ["sh suite.sh"], agentCmd: `printf '\\0' > blob; ${FIX.agentCmd}` });
  const markdown = reportMarkdown(await dogged.report({ id: "g" }));
  expect(markdown).toMatch(
    /^# g: succeeded.*Checks passed: sh suite.sh.*## Change.*```diff.*\+a\n\+b.*1 file.*## Summary/s,
  );
  expect(markdown).toContain("41 passed");
  expect(markdown).not.toMatch(/passing case|GIT binary patch/);
});

test.concurrent.for(["flow.json", "s.mjs"])("the report of %s keeps only the failing test", async (file, context) => {
  const { dogged } = await repository(context.onTestFinished, FILES);
  await dogged.run({ file, id: "r" });
  const markdown = reportMarkdown(await dogged.report({ id: "r" }));
  expect(markdown).toContain("not ok 41 - the sum");
  expect(markdown).not.toContain("passing case");
});

test.concurrent("a report names a moved file once, and spends no lines of its diff on it", async (context) => {
  const { dogged } = await repository(context.onTestFinished);
  await dogged.goal({
    ...FIX,
    id: "g",
    checks: ["test -e 'read me'"],
    agentCmd: `mv README.md 'read me'; echo 'GOAL: complete'`,
  });
  const markdown = reportMarkdown(await dogged.report({ id: "g" }));
  expect(markdown).toContain("## Change\n\n1 file +0 -0\n\n- moved README.md to read me\n\n## Summary");
});
