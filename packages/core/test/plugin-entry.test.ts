import { expect, it } from "vitest";
import { z } from "zod";
import * as api from "../src/plugin.js";
import { createWorld } from "./runtime/world.js";

const driver: api.AgentDriver = {
  name: "echo",
  capabilities: {
    ...{ model: false, readOnly: false, noTools: false, conversation: false, mcp: false },
    ...{ tokens: "none", cost: "none", toolEvents: false, modelTurns: false },
  },
  unavailable: async () => undefined,
  launch: async ({ prompt }) => ({ program: "sh", args: ["-c", 'echo "$(cat) $PLACE"'], stdin: prompt }),
  reader() {
    let text = "";
    return {
      read(line) {
        text = line;
        return [];
      },
      finish: () => ({ outcome: "ok", text, usage: api.NO_USAGE }),
    };
  },
};

const shout: api.StepType<string, string> = {
  name: "shout",
  input: z.string(),
  result: z.string(),
  run: async (text) => text.toUpperCase(),
};

const kind: api.RunKind<api.Profile, null> = {
  name: "greet",
  input: api.profileSchema,
  event: z.never(),
  stateVersion: 1,
  async prepare(_request, _run, host) {
    const profile = await host.profile({ agent: "echo" });
    await api.assertUsable(profile, {}, host);
    return { input: profile, title: "Greet", writes: true };
  },
  initial: () => null,
  reduce: (data) => data,
  async drive(run) {
    const { text } = await api.runAgentTask(run, { step: "ask", prompt: "hello", profile: run.input });
    const env = { TEXT: await run.step({ step: "shout", attempt: 1 }, shout, text) };
    const { ok } = await api.runCommandTask(run, { step: "keep", command: 'echo "$TEXT" > said.txt', env });
    return { status: ok ? "succeeded" : "failed" };
  },
};

it("a plugin that imports only the entry and zod brings every part of a run", async () => {
  const world = await createWorld();
  const finished: string[] = [];
  const onEvent: api.Observer["onEvent"] = (event) => {
    if (api.isRunEvent(event) && event.type === "step.finished") finished.push(event.step);
  };
  const plugin: api.Plugin = {
    ...{ name: "outsider", runKinds: [kind], stepTypes: [shout], drivers: [driver] },
    executors: [{ name: "own", abilities: { wrapsLaunches: true }, create: api.createLocalExecutor }],
    observers: [{ name: "steps", onEvent }],
    launchWrappers: [{ name: "place", wrap: (launch) => ({ ...launch, env: { ...launch.env, PLACE: "inside" } }) }],
  };
  const { done } = await world
    .runtimeWith({ plugins: [plugin] })
    .start({ kind: "greet", request: {}, executor: "own" });
  expect((await done).status).toBe("succeeded");
  expect(world.read("said.txt")).toBe("HELLO INSIDE\n");
  expect(finished).toEqual(["ask", "shout", "keep"]);
});
