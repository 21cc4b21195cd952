import { join } from "node:path";
import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { expect, it } from "vitest";
import { hiddenFiles } from "../../src/index.js";

const IN_PROJECT = [
  ...["src/cli.js", "report.py", "run-tests.sh", "grader.js", "data/input.txt", "data/expected.txt"],
  ...["test/a.test.js", "test/extra.test.js", "test/more/b.test.js", "test/more/c.test.js", "tests/test_a.py"],
];
const OUTSIDE = ["home/checks/run.sh", "home/checks/cases.txt", "venv/bin/python"];

it.for([
  ["node --test test/extra.test.js", "npm test", ["test/extra.test.js"]],
  ["pytest tests/test_a.py::test_one", "true", ["tests/test_a.py"]],
  ["node --test test/more/*.js", "true", ["test/more/b.test.js", "test/more/c.test.js"]],
  ["node --test test/more", "node test/more/b.test.js", ["test/more/c.test.js"]],
  ["npm run held", "npm test", ["grader.js"]],
  ["node src/cli.js data/input.txt | diff - data/expected.txt", "true", ["data/expected.txt"]],
  ["python report.py > /dev/null", "true", []],
  ["sh run-tests.sh --all", "sh run-tests.sh", []],
  ["node --test test .", "true", []],
  ["sh ~/checks/run.sh", "true", ["/home/checks/run.sh"]],
  ['cd "$HOME/checks" && sh run.sh', "true", ["/home/checks", "/home/checks/run.sh"]],
  ["../venv/bin/python report.py --cases=../home/checks/cases.txt ~ /tmp", "true", ["/home/checks/cases.txt"]],
])("hides of `%s`, beside `%s`: %j", ([hidden, shown, expected], { onTestFinished }) => {
  const base = scratchDirectory(onTestFinished);
  const root = join(base, "project");
  writeFiles(
    base,
    Object.fromEntries([...IN_PROJECT.map((path) => `project/${path}`), ...OUTSIDE].map((path) => [path, "x\n"])),
  );
  writeFiles(root, {
    "package.json": JSON.stringify({ scripts: { test: "node --test test/a.test.js", held: "node grader.js" } }),
  });
  const found = hiddenFiles([{ checks: [shown], hiddenChecks: [hidden] }], { root, env: { HOME: join(base, "home") } });
  expect(found.map((path) => path.replace(base, ""))).toEqual(expected);
});
