import { scratchDirectory, writeFiles } from "@dogged/testkit";
import { expect, onTestFinished, test } from "vitest";
import { clusterPlugin } from "../src/index.js";

function executorIn(main: string) {
  const root = scratchDirectory(onTestFinished);
  const manifest = JSON.stringify({ name: "@dogged/temporal", type: "module", main: "main.js" });
  writeFiles(`${root}/node_modules/@dogged/temporal`, { "package.json": manifest, "main.js": main });
  return clusterPlugin.configure({ taskQueue: "linux" }, { project: { root }, env: {} }).executors[0];
}

test("the executor gives its settings to the project's own copy of the package", async () => {
  const executor = executorIn(
    "export const temporalPlugin = ({ config }) => ({ executors: [{ remember: async () => config }] });",
  );
  expect(await executor.remember()).toEqual({ taskQueue: "linux" });
});

test("a broken copy is not loaded until a run needs it, and is then named", async () => {
  const executor = executorIn("throw new Error('no native code for this machine');");
  await expect(executor.check()).rejects.toMatchObject({
    code: "missing-package",
    message: expect.stringContaining("no native code"),
  });
});
