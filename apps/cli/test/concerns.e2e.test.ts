import { runReport } from "@dogged/sdk";
import { expect, test } from "vitest";
import { CONCERNS, installZod, RAISE } from "../../../packages/sdk/test/plugin-project.js";
import { project } from "./harness.js";

const LINES = ["src/sum.js:3: It compares with <b>41</b>, as the *test* does.", "The checks passed before any work."];

test("concerns lead all that tells of a run", async ({ onTestFinished }) => {
  const it = project(onTestFinished, {
    ".dogged/p.mjs": RAISE,
    ".dogged/config.yaml": `plugins: [./p.mjs]\nnotify: [{ command: 'cat >> "$STAGE/told"' }]`,
    "flow.json": JSON.stringify({ nodes: { a: { raise: CONCERNS } } }),
    "plain.json": JSON.stringify({ nodes: { a: { raise: [] } } }),
  });
  installZod(it.root);
  const summary = `r succeeded with 2 concerns\n  ! ${LINES.join("\n  ! ")}\n`;
  expect(await it.run(["run", "flow.json", "--id", "r"])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(summary),
  });
  expect(await it.json("run", "plain.json", "--id", "p")).toMatchObject({ status: "succeeded", concerns: [] });

  const printed = async (...args: string[]) => (await it.run(args)).stdout;
  const [status, list, markdown, report] = await Promise.all([
    ...[printed("status", "r"), printed("list"), printed("report", "r")],
    it.json("report", "r"),
  ]);
  expect(status.slice(0, summary.length)).toBe(summary);
  expect(list).toMatch(/^p +dag +succeeded +\d.*\nr +dag +succeeded with 2 concerns /m);
  expect(markdown.split("\n").slice(0, 5)).toEqual([
    ...["# r: succeeded with 2 concerns", "", "## Concerns", ""],
    "- **special-case** src/sum.js:3: It compares with \\<b\\>41\\</b\\>, as the \\*test\\* does.",
  ]);
  expect(report.concerns).toEqual(CONCERNS);
  expect(runReport(report)).toMatch(/^r succeeded with 2 concerns: .*\nTell the user .*\n- src\/sum.js:3: It/);

  const [told, toldPlain] = it.lines("told").map((line) => JSON.parse(line));
  expect([told.status, told.concerns, toldPlain.concerns]).toEqual(["succeeded", CONCERNS, []]);
  expect(told.text.split("\n").slice(0, 3)).toEqual([
    "r succeeded with 2 concerns: flow",
    ...LINES.map((line) => `! ${line}`),
  ]);
});
