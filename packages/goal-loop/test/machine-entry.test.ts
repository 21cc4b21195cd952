import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { expect, it } from "vitest";

const PACKAGE = new URL("..", import.meta.url);

async function printedBy(code: string) {
  return (await promisify(execFile)(process.execPath, ["--input-type=module", "-e", code], { cwd: PACKAGE })).stdout;
}

it("prints what the README says of the machine", async () => {
  const readme = readFileSync(new URL("README.md", PACKAGE), "utf8");
  const [, code, promised] = /## The state machine.*?```js\n(.*?)```.*?```text\n(.*?)```/s.exec(readme);
  expect(await printedBy(code)).toBe(promised);
});

it("loads none of Node's modules, unlike the main entry", async () => {
  const hook = `export const resolve = (name, context, next) => {
    if (name.startsWith("node:")) throw new Error(\`\${context.parentURL} imports \${name}\`);
    return next(name, context);
  };`;
  const load = (entry: string) =>
    printedBy(`(await import("node:module")).register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(hook)}`)});
      console.log(typeof (await import("${entry}")).transition);`);
  expect(await load("@dogged/goal-loop/machine")).toBe("function\n");
  await expect(load("@dogged/goal-loop")).rejects.toThrow(/\.js imports node:/);
});
