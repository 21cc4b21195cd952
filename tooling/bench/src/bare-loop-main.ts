// The baseline for turns and commands: spawns a shell command so many times, with a prompt, and reads its answer.
import { spawn } from "node:child_process";
import { once } from "node:events";

const [command = "", times = "0", prompt] = process.argv.slice(2);
for (let turn = 1; turn <= Number(times); turn++) {
  const env = { ...process.env, DOGGED_STEP: `turn-${turn}` };
  const child = spawn("sh", ["-c", command], { env, stdio: [prompt ? "pipe" : "ignore", "pipe", "pipe"] });
  child.stdin?.end(prompt);
  child.stdout?.resume();
  child.stderr?.resume();
  const [code] = await once(child, "close");
  if (code !== 0) process.exit(1);
}
