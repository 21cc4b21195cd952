// Takes the run "r" of a workflow to its end, approving what it asks, and kills itself after the given journal event.
import { hasCode } from "@dogged/errors";
import { openDogged, type RunView } from "@dogged/sdk";

const [file = "", agentCmd = "", killAfter = "0"] = process.argv.slice(2);

let events = 0;
const killer = {
  name: "killer",
  onEvent(): void {
    if (++events === Number(killAfter)) process.kill(process.pid, "SIGKILL");
  },
};
const dogged = await openDogged({ plugins: [{ name: "killer", observers: [killer] }] });

let view: RunView = await dogged.resume({ id: "r" }).catch((error: unknown) => {
  if (!hasCode(error, "unknown-run")) throw error;
  return dogged.run({ id: "r", file, agentCmd, args: { task: "Add f.txt", check: "test -s f.txt" } });
});
while (view.status === "awaiting-approval") {
  await dogged.runtime.command("r", { type: "approve" });
  view = await dogged.resume({ id: "r" });
}
console.log(JSON.stringify({ events, view }));
