// Starts or resumes a run in a process that a test can kill. It prints how the run ended, or the error's code.
import { Socket } from "node:net";
import * as core from "../../dist/index.js";
import { planPlugin } from "./plan-plugin.mjs";

const { root, id, request, limits, dieAt, dieAfter, pauseAfter, suspendAt, wrapped } = JSON.parse(process.argv[2]);
// The test holds the other end, so this process never outlives it.
new Socket({ fd: 0 })
  .on("close", () => process.exit(1))
  .resume()
  .unref();

let events = 0;
let wasSuspended = false;
function watch({ type, event }) {
  if (type !== "event") return;
  if (event.type === dieAt || ++events === dieAfter) process.kill(process.pid, "SIGKILL");
  if (events === pauseAfter) process.kill(process.pid, "SIGUSR2");
  if (event.type === suspendAt && !wasSuspended) wasSuspended = process.kill(process.pid, "SIGSTOP");
}

try {
  const project = await core.findProject(root, process.env);
  const wrap = (launch) => ({
    ...launch,
    program: "env",
    args: [`WRAPPED=${wrapped}`, launch.program, ...launch.args],
  });
  const plugin = { ...planPlugin(core), launchWrappers: wrapped ? [{ name: "env", wrap }] : [] };
  const runtime = core.createRuntime({ project, plugins: [plugin], maxWorkers: 2 });
  const started = request ? runtime.start({ kind: "plan", id, request, limits }, watch) : runtime.resume(id, {}, watch);
  process.on("SIGUSR2", async () => (await started).pause());
  console.log((await (await started).done).status);
} catch (error) {
  console.log(error.code ?? error);
}
