import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { createLocalExecutor, hostFor } from "../../src/index.js";
import { createWorld } from "./world.js";

const driver = {
  ...{ name: "absent", capabilities: { conversation: true, mcp: true }, launch: vi.fn(), reader: vi.fn() },
  unavailable: async () => ({ message: "Not installed.", hint: "Install it." }),
};

/** Runs one isolated command and looks at a driver, under an executor that declares `declared`. */
async function effectsOf(declared) {
  const world = await createWorld();
  let hasOrigin = false;
  const create = (options) => {
    const local = createLocalExecutor(options);
    const command = (call, context) => {
      hasOrigin ||= context.origin !== undefined;
      return local.command(call, context);
    };
    return { ...local, command };
  };
  const plugins = [{ name: "other", drivers: [driver], executors: [{ name: "other", create, ...declared }] }];
  const runtime = world.runtimeWith({ plugins });
  const stages = [[{ sh: "true", isolate: { setup: 'touch "$CONTROL/set-up"' } }]];
  expect((await (await world.start({ stages }, { executor: "other" }, runtime)).done).status).toBe("succeeded");
  const host = hostFor(runtime.host, "other");
  const { capabilities, unavailable } = host.registry.driver("absent");
  const setUpHere = existsSync(join(world.control, "set-up"));
  return { hasOrigin, remote: host.remote, setUpHere, looksForAgent: Boolean(await unavailable()), ...capabilities };
}

const HERE = { hasOrigin: false, remote: false, setUpHere: true, looksForAgent: true, conversation: true, mcp: true };
const AFAR = Object.fromEntries(Object.entries(HERE).map(([name, value]) => [name, !value]));

describe("an executor's abilities", () => {
  it.each([
    [{}, {}],
    [{ abilities: { copiesFiles: true } }, { hasOrigin: true, remote: true }],
    [{ abilities: { setsUpWorktrees: true } }, { setUpHere: false }],
    [{ abilities: { providesAgents: true } }, { looksForAgent: false }],
    [{ abilities: { keepsConversations: false } }, { conversation: false }],
    [{ abilities: { reachesMcpServers: false } }, { mcp: false }],
    [{ remote: true }, AFAR],
    [
      { remote: true, abilities: { keepsConversations: true } },
      { ...AFAR, conversation: true },
    ],
  ])("%j changes only its own part", async (declared, changed) => {
    expect(await effectsOf(declared)).toEqual({ ...HERE, ...changed });
  });

  it("`limitsWorkers` lifts this machine's cap", async () => {
    const world = await createWorld();
    const create = (options) => createLocalExecutor({ ...options, maxWorkers: 2 });
    const executors = [{ name: "other", create, abilities: { limitsWorkers: true } }];
    const runtime = world.runtimeWith({ maxWorkers: 1, plugins: [{ name: "other", executors }] });
    const agent = "mark starts; hold go; echo done";
    const { done } = await world.start({ stages: [[{ agent }, { agent }]] }, { executor: "other" }, runtime);
    await world.marked("starts", 2);
    world.open("go");
    expect((await done).status).toBe("succeeded");
  });
});
