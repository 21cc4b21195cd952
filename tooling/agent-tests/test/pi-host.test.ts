import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { type ModelScript, until } from "@dogged/testkit";
import { expect, onTestFinished, test } from "vitest";
import { agentSandbox, type Sandbox, steps } from "../src/index.js";
import { cancelAtEnd, cli, expectToldOnce, GOAL, lyingWorker, offers, runIn, unpacked } from "./mcp-and-pi.js";

async function withExtension(script: ModelScript, files = {}): Promise<Sandbox> {
  const extension = unpacked("pi");
  const sandbox = await agentSandbox("pi", { script, files }, onTestFinished);
  cancelAtEnd(sandbox);
  await runIn(sandbox, ["pi", "install", extension]);
  return sandbox;
}

/** pi in RPC mode, which has dialogs and widgets. */
function openPi({ project, env }: Sandbox, ...args: string[]) {
  const child = spawn("pi", ["--mode", "rpc", ...args], { cwd: project, env, stdio: ["pipe", "pipe", "inherit"] });
  onTestFinished(() => void child.kill("SIGKILL"));
  const events = [];
  createInterface({ input: child.stdout }).on("line", (line) => events.push(JSON.parse(line)));
  return {
    events,
    send: (command: object) => child.stdin.write(`${JSON.stringify(command)}\n`),
    settled: (times: number) => until(() => events.filter(({ type }) => type === "agent_settled").length >= times),
    async quit() {
      child.stdin.end();
      await once(child, "exit");
      expect(events.filter(({ type }) => type === "extension_error")).toEqual([]);
    },
  };
}

test("pi starts a goal with its own model, shows it, and is woken once at its end, also after a restart", async () => {
  const owner = steps({ tool: { name: "dogged_goal", args: GOAL } }, { text: "Noted." });
  const sandbox = await withExtension((request) =>
    (offers(request, "complete_goal") ? lyingWorker("pi") : owner)(request),
  );
  const session = ["--session-id", "owner", "--model", "scripted/m2"];
  const pi = openPi(sandbox, ...session);

  pi.send({ type: "prompt", message: "Start it." });
  await pi.settled(2);
  await pi.quit();
  await runIn(sandbox, ["pi", "--mode", "json", ...session], "Any news?");

  await expectToldOnce(sandbox, "pi");
  expect(new Set(sandbox.model.requests.map(({ model }) => model))).toEqual(new Set(["m2"]));
  const widgets = pi.events.filter(({ method }) => method === "setWidget").map(({ widgetLines }) => widgetLines);
  expect(widgets[0]).toEqual([expect.stringContaining("running: Create the file done.txt")]);
  expect(widgets.at(-1)).toBeUndefined();
});

test("pi asks for an approval in a dialog, and a new session releases a wait while the run goes on", async () => {
  const flow = "name: ship\nnodes:\n  gate: { approval: Ship it? }\n  ship: { needs: [gate], run: sleep 300 }\n";
  const script = steps({ tool: { name: "dogged_wait", args: {} } }, { text: "Noted." });
  const sandbox = await withExtension(script, { "ship.yaml": flow });
  const pi = openPi(sandbox);

  pi.send({ type: "prompt", message: "/dogged run ship.yaml" });
  const dialog = await until(() => pi.events.find(({ method }) => method === "select"));
  expect(dialog.title).toContain("Ship it?");
  pi.send({ type: "extension_ui_response", id: dialog.id, value: "Approve" });
  await until(async () => (await cli(sandbox, "status", "last")).nodes.ship.status === "running");
  pi.send({ type: "prompt", message: "Wait for it." });
  await until(() => pi.events.some(({ type }) => type === "tool_execution_update"));
  pi.send({ type: "new_session" });
  await until(() => pi.events.some(({ command }) => command === "new_session"));
  await pi.quit();

  const { result } = pi.events.find(({ type }) => type === "tool_execution_end");
  expect(result.details).toMatchObject({ status: "running", detached: true });
  expect(await cli(sandbox, "status", "last")).toMatchObject({ status: "running" });
});
