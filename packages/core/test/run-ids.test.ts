import crypto from "node:crypto";
import { mkdirSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { scratchDirectory } from "@dogged/testkit";
import { expect, onTestFinished, test, vi } from "vitest";
import { newRunId } from "../src/store/run-ids.js";

test("a new run's id is drawn again if a run has it already", () => {
  const directory = scratchDirectory(onTestFinished);
  mkdirSync(join(directory, "runs", "fix-aaaaaa"), { recursive: true });
  const random = vi.spyOn(crypto, "randomBytes");
  for (const hex of ["aaaaaa", "bbbbbb"]) random.mockReturnValueOnce(Buffer.from(hex, "hex"));
  syncBuiltinESMExports();
  onTestFinished(() => {
    random.mockRestore();
    syncBuiltinESMExports();
  });
  expect(newRunId("Fix", { directory })).toBe("fix-bbbbbb");
});
