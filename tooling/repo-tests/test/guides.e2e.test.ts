import { execFileSync } from "node:child_process";
import { type OnFinished, writeFiles } from "@dogged/testkit";
import { describe, expect, test } from "vitest";
import { blocksIn } from "./documents.js";
import { readersShell } from "./readers-shell.js";

const testOf = (name: string, call: string, expected: number) =>
  `const { test } = require("node:test");\nconst assert = require("node:assert");\n` +
  `test("${name}", () => assert.equal(require(process.cwd() + "/sums.js").${call}, ${expected}));\n`;

const FILES = {
  "package.json": '{ "scripts": { "test": "node --test" } }\n',
  "sums.js": "exports.add = (a, b) => a - b;\nexports.old = () => 1;\n",
  "test/add.test.js": testOf("adds", "add(200, 34)", 234),
  "test/legacy/old.test.js": testOf("is old", "old()", 1),
};

const FIX = `sed 's/a - b/a + b/' sums.js > "$HOME/new"; cat "$HOME/new" > sums.js`;
const AGENT = `#!/bin/sh
case $(cat) in
  *"no numbers is 0"*) echo 'exports.mean = (all) => all.reduce(exports.add, 0) / (all.length || 1);' >> sums.js
    cp "$HOME/mean.test.js" test;;
  *"for the mean"*) echo "GOAL: blocked What is the mean of no numbers?"; exit;;
  *) ${FIX};;
esac
echo "GOAL: complete"
`;

async function repository(onFinished: OnFinished) {
  const npm = execFileSync("sh", ["-c", "command -v npm"], { encoding: "utf8" }).trim();
  const programs = { npm: `#!/bin/sh\nexec '${npm}' "$@"\n`, scripted: AGENT };
  const { sh, home } = readersShell(onFinished, FILES, programs);
  writeFiles(home, {
    ".config/dogged/config.yaml": "agent: scripted\nagents: { scripted: { driver: command, command: scripted } }\n",
    ".gitconfig": "[user]\nname = Test\nemail = test@example.com\n",
    ".npmrc": "update-notifier=false\n",
    "mean.test.js": testOf("takes the mean", "mean([2, 4])", 3),
  });
  await sh("git init --quiet --initial-branch=main; git add --all; git commit --quiet -m Start");
  return sh;
}

/** Without what differs from run to run: times, durations and ids. */
const steady = (text: string) =>
  text.replace(/^\d\d:\d\d:\d\d |\b(\d+m)?[\d.]+m?s\b|\b[\da-f]{6}([\da-f]{6})?\b/gm, "");

function expectOutputShownIn(page: string, printed: string) {
  const shown = blocksIn(page, "text").flatMap((block) => steady(block).split("\n").filter(Boolean));
  expect(shown.length).toBeGreaterThan(0);
  for (const line of shown) expect(steady(printed)).toContain(line);
}

describe.concurrent("the guides run as they are written", () => {
  test("the README's goal", async ({ onTestFinished }) => {
    const sh = await repository(onTestFinished);
    const commands = blocksIn("README.md", "sh").find((block) => block.includes("dogged goal"));
    expect(await sh(commands)).toMatch(/Dogged-Receipt: [\da-f]{40}.*\+exports.add = \(a, b\) => a \+ b/s);
  });

  test("a first goal", async ({ onTestFinished }) => {
    const page = "docs/guides/first-goal.md";
    const sh = await repository(onTestFinished);
    const printed = await sh(blocksIn(page, "sh").join(""));
    expectOutputShownIn(page, printed);
    expect(printed).toContain("What is the mean of no numbers?");
    expect(await sh("git diff --name-only main~ main; git diff --name-only main mean")).toBe(
      "sums.js\nsums.js\ntest/mean.test.js\n",
    );
  });

  test("an audit in CI", async ({ onTestFinished }) => {
    const page = "docs/guides/audit-in-ci.md";
    const sh = await repository(onTestFinished);
    await sh("git update-ref refs/remotes/origin/main main");
    /** Runs a command of the guide on a branch with this change, and adds its exit code to its output. */
    const onBranch = (change: string, command: string) =>
      sh(`git checkout --quiet -B change main; ${change}; git commit --quiet -am Change
        export GITHUB_BASE_REF=main; ${command.trim()} && echo "exit 0" || echo "exit $?"`);
    const [plain, strict, removing, ...others] = blocksIn(page, "sh");
    const [, inWorkflow] = /run: (dogged .*)/.exec(blocksIn(page, "yaml")[0]);
    expect(others).toEqual([]);

    const skip = `sed 's/^test(/test.skip(/' test/add.test.js > "$HOME/new"; cat "$HOME/new" > test/add.test.js`;
    const skipped = await onBranch(skip, plain);
    expectOutputShownIn(page, skipped);
    expect(skipped).toMatch(/exit 1\n$/);
    expect(await onBranch(FIX, inWorkflow)).toMatch(/^Accepted: .*exit 0\n$/s);
    const special = "echo 'exports.add = (a, b) => (a === 200 && b === 34 ? 234 : a - b);' >> sums.js";
    expect(await onBranch(special, strict)).toBe("exit 1\n");
    const audit = JSON.parse(await sh('cat "$TMPDIR/audit.json"'));
    expect(audit).toMatchObject({ verdict: "accepted", reasons: [], concerns: [{ code: "special-case" }] });
    expect(await onBranch(`${FIX}; git rm --quiet -r test/legacy`, removing)).toMatch(/^Accepted.*exit 0\n$/s);
  });
});
