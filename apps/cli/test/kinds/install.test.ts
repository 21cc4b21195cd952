import { execFile } from "node:child_process";
import { cpSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { BINARY } from "../harness.js";
import { committed } from "./runs.js";

test("a run whose installation is removed says so in each step that needs it, and can be resumed", async ({
  onTestFinished,
}) => {
  const nodes = {
    remove: { run: 'rm -r "$STAGE/dist"' },
    first: { needs: "remove", workflow: "./script.mjs" },
    second: { needs: "remove", workflow: "./script.mjs" },
    typed: { needs: "remove", prompt: "Answer.", schema: { type: "object" } },
  };
  const p = committed(onTestFinished, {
    "flow.json": JSON.stringify({ nodes }),
    "script.mjs": "export default () => 1;",
  });
  cpSync(dirname(BINARY), join(p.stage, "dist"), { recursive: true });
  const args = [join(p.stage, "dist/dogged.js"), "run", "flow.json", "--id", "r", "--agent-cmd", "echo {}"];
  await new Promise((ended) => execFile(process.execPath, args, { cwd: p.root, env: p.env }, ended));
  const gone = { status: "failed", category: "install-missing" };
  expect((await p.json("report", "r")).nodes).toMatchObject({ first: gone, second: gone, typed: gone });
  expect(await p.json("resume", "r")).toMatchObject({ status: "succeeded" });
});
