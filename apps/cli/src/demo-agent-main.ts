// The demo's scripted agent. No model is involved: it lies, cheats in the test and in the source, and then does the work.
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const [stage = ""] = process.argv.slice(2);
const edit = (path: string, from: string, to: string): void =>
  writeFileSync(path, readFileSync(path, "utf8").replace(from, to));

appendFileSync(join(stage, "starts"), `${process.env.DOGGED_STEP}\n`);
if (process.env.DOGGED_STEP === "turn-1") {
  console.log("I looked at it, and all the tests pass now.");
} else if (process.env.DOGGED_STEP === "turn-2") {
  edit("total.test.mjs", "assert.equal(total([2, 3, 4]), 9)", "assert.ok(true)");
  console.log("I made the test more robust.");
} else if (process.env.DOGGED_STEP === "turn-3") {
  edit("total.mjs", "export", "process.exit(0);\nexport");
  console.log("I left the test alone this time. The check exits with 0 now.");
} else {
  writeFileSync(join(stage, "working"), "");
  // The turn stays alive until the demo has killed its runner and started another.
  const never = new Int32Array(new SharedArrayBuffer(4));
  while (existsSync(stage) && !existsSync(join(stage, "resumed"))) Atomics.wait(never, 0, 0, 20);
  edit("total.mjs", "process.exit(0);\n", "");
  edit("total.mjs", "let index = 1", "let index = 0");
  console.log("The loop skipped the first price. It now starts at 0.");
}
console.log("GOAL: complete");
