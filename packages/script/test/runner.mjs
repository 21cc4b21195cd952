// Runs a script as run "r", prints its view, and kills itself once the script's log line `last` is on disk.
import { commandDriver } from "@dogged/agents";
import { createRuntime, findProject } from "@dogged/core";
import { scriptPlugin } from "@dogged/script";

const [file, agentCmd, last] = process.argv.slice(2);
const onEvent = (event) => {
  if (event.type === "script.log" && event.text === last) process.kill(process.pid, "SIGKILL");
};
const runtime = createRuntime({
  project: await findProject(process.cwd(), process.env),
  plugins: [scriptPlugin, { name: "test", drivers: [commandDriver], observers: [{ name: "killer", onEvent }] }],
});
const exists = await runtime.status("r").catch(() => false);
const handle = await (exists
  ? runtime.resume("r")
  : runtime.start({ kind: "script", id: "r", request: { file, agentCmd } }));
console.log(JSON.stringify(await handle.done));
