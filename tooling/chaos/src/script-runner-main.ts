// Starts or resumes the script run "r" in the current directory, and prints its view and how many events it has.
// With a number above 0 as its third argument, it kills itself once that event of the journal is on disk.
import { commandDriver } from "@dogged/agents";
import { createRuntime, findProject, type Observer } from "@dogged/core";
import { scriptPlugin } from "@dogged/script";

const [file, agentCmd, killAfter] = process.argv.slice(2);
let events = 0;
const killer: Observer = {
  name: "killer",
  onEvent(): void {
    if (++events === Number(killAfter)) process.kill(process.pid, "SIGKILL");
  },
};
const runtime = createRuntime({
  project: await findProject(process.cwd(), process.env),
  plugins: [scriptPlugin, { name: "trial", drivers: [commandDriver], observers: [killer] }],
  profile: async () => ({
    agent: { name: "command", driver: "command", command: agentCmd },
    ...{ fallbacks: [], skills: [], warnings: [] },
  }),
});
const isNew = (await runtime.list()).runs.length === 0;
const handle = await (isNew ? runtime.start({ kind: "script", id: "r", request: { file } }) : runtime.resume("r"));
console.log(JSON.stringify({ view: await handle.done, events }));
