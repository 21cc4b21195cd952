import { join } from "node:path";
import { type Activity, type AgentCall, type AgentDriver, createLocalExecutor } from "@dogged/core";
import { systemClock } from "@dogged/system";
import { scratchDirectory } from "@dogged/testkit";
import { afterAll } from "vitest";

const cleanUps: (() => void | Promise<void>)[] = [];
const root = scratchDirectory((cleanUp) => cleanUps.push(cleanUp));
const executor = createLocalExecutor({ home: root, maxWorkers: 4, clock: systemClock });
afterAll(async () => {
  await executor.close();
  for (const cleanUp of cleanUps) await cleanUp();
});

let calls = 0;

/** Runs a shell command through `driver` and the real executor, in a new workspace. */
export async function run(
  driver: AgentDriver,
  command: string,
  changes: Partial<Omit<AgentCall, "agent">> & { model?: string; args?: string[] } = {},
) {
  const { model, args, ...rest } = changes;
  const cwd = scratchDirectory((cleanUp) => cleanUps.push(cleanUp));
  const agent = { name: driver.name, driver: driver.name, command, model, args };
  const events: Activity[] = [];
  const never = new AbortController().signal;
  const result = await executor.agent(
    { agent, prompt: "Go.", cwd, access: "write", timeoutMs: 100_000, ...rest },
    driver,
    {
      directory: join(root, `call-${++calls}`),
      env: { PATH: process.env.PATH, PWD: root },
      signal: never,
      deposed: never,
      assertOwner: () => Promise.resolve(),
      onActivity: (event) => events.push(event),
    },
  );
  return { ...result, events, cwd };
}
