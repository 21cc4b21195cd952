/**
 * Defines `begin(runner)`, which gives nothing inside another runner, and `guarded(action)`. Each result is written at
 * once, so that it outlives a process that exits early. It needs `settings`.
 */
export const NODE_RECORDER: string = String.raw`
const { appendFileSync, existsSync, openSync, readFileSync, rmSync, writeFileSync, writeSync } = require("fs");
const { join, resolve } = require("path");
const { isMainThread } = require("worker_threads");
const { stringify } = JSON;
let recording = false;

function guarded(action) {
  return function (...values) {
    try {
      return action.apply(this, values);
    } catch (error) {
      try {
        appendFileSync(join(__dirname, "problems.txt"), "A hook failed: " + error + "\n");
      } catch {
        // The folder is gone or read-only. The tests must still run.
      }
    }
  };
}

function describeProcess(pid) {
  try {
    if (process.platform === "linux") {
      const stat = readFileSync("/proc/" + pid + "/stat", "utf8");
      const command = readFileSync("/proc/" + pid + "/cmdline", "utf8").split("\0").join(" ").trim();
      return { parent: Number(stat.slice(stat.lastIndexOf(")") + 2).split(" ")[1]), command };
    }
    const options = { encoding: "utf8", stdio: ["ignore", "pipe", "ignore"] };
    const line = require("child_process").execFileSync("ps", ["-ww", "-o", "ppid=,args=", "-p", String(pid)], options);
    return { parent: parseInt(line), command: line.replace(/^\s*\d+/, "").trim() };
  } catch {
    return { parent: 0, command: "" };
  }
}

function startedByTest() {
  const testPrograms = new RegExp(settings.testPrograms);
  for (let pid = process.ppid, depth = 0; pid > 1 && pid !== settings.starter && depth < 32; depth++) {
    const { parent, command } = describeProcess(pid);
    if (existsSync(join(__dirname, "active-" + pid)) || testPrograms.test(command.slice(0, 1000))) return true;
    pid = parent;
  }
  return false;
}

const begin = guarded((runner) => {
  if (recording || !isMainThread || process.env[settings.marker] || startedByTest()) return undefined;
  recording = true;
  process.env[settings.marker] = "1";
  const active = join(__dirname, "active-" + process.pid);
  writeFileSync(active, "");
  const file = openSync(join(__dirname, "run-" + Date.now() + "-" + process.pid + "-" + Math.random() + ".jsonl"), "a");
  const write = guarded((entry) => writeSync(file, stringify(entry) + "\n"));
  write({ runner });
  const end = guarded(() => {
    recording = false;
    delete process.env[settings.marker];
    rmSync(active, { force: true });
  });
  process.once("exit", guarded(() => rmSync(active, { force: true })));
  return { write, end };
});

function failure(error) {
  if (error === null || typeof error !== "object") return { message: String(error) };
  let message = String(error.message || error.name || "").slice(0, 4000);
  if (error.actual !== undefined || error.expected !== undefined) {
    const show = (value) => (typeof value === "string" ? value : require("util").inspect(value)).slice(0, 500);
    const [expected, actual] = [show(error.expected), show(error.actual)];
    const told = /^\+ actual - expected$/m.test(message) || (message.includes(expected) && message.includes(actual));
    if (!told) message = message.slice(0, 480) + "\nexpected: " + expected + "\nactual: " + actual;
  }
  return { message, stack: String(error.stack || "").slice(-8000) };
}
`;
