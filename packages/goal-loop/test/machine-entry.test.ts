import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { expect, it } from "vitest";

const PACKAGE = new URL("..", import.meta.url);

it("prints what the README says of the machine", async () => {
  const readme = readFileSync(new URL("README.md", PACKAGE), "utf8");
  const [, code, promised] = /## The state machine.*?```js\n(.*?)```.*?```text\n(.*?)```/s.exec(readme);
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", code], { cwd: PACKAGE });
  expect(stdout).toBe(promised);
});
