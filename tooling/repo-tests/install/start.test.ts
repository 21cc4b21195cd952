import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { scratchDirectory } from "@dogged/testkit";
import { expect, test } from "vitest";
import { copyOfRepository, run } from "./outside.js";

test("npm start does not install Temporal, and the CLI names a missing package", async ({ onTestFinished }) => {
  const base = scratchDirectory(onTestFinished);
  const clone = await copyOfRepository(join(base, "clone"));
  await run(clone, "npm", ["start", "--", "--version"]);
  const installed = readdirSync(join(clone, "node_modules/.pnpm"));
  expect(installed.some((name) => name.startsWith("commander@"))).toBe(true);
  expect(installed.filter((name) => name.includes("temporal"))).toEqual([]);

  // Should the package be found after all, it must not reach for a real server.
  const nobody = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  onTestFinished(() => void nobody.close());
  await once(nobody, "listening");
  const env = {
    TEMPORAL_ADDRESS: `127.0.0.1:${nobody.address().port}`,
    HOME: base,
    DOGGED_HOME: join(base, "state"),
    NODE_PATH: "",
  };
  for (const args of [["worker"], ["goal", "x", "--check", "true", "--agent-cmd", "cat", "--executor", "temporal"]]) {
    await expect(run(clone, process.execPath, ["apps/cli/dist/dogged.js", ...args], env)).rejects.toThrow(
      /needs the package @dogged\/temporal.*missing-package.*npm install @dogged\/temporal/s,
    );
  }
  const confined = ["apps/cli/dist/dogged.js", "goal", "x", "--check", "true", "--agent-cmd", "cat", "--sandbox"];
  await expect(run(clone, process.execPath, confined, env)).rejects.toThrow(
    /needs the package @dogged\/sandbox.*missing-package.*npm install @dogged\/sandbox/s,
  );
});
