import { join } from "node:path";
import { type Activity, type AgentCall, type AgentDriver, createLocalExecutor } from "@dogged/core";
import { systemClock } from "@dogged/system";
import { scratchDirectory } from "@dogged/testkit";
import { onTestFinished } from "vitest";

/** Runs a shell command through `driver` and the real executor, in a new workspace. */
export async function run(
  driver: AgentDriver,
  command: string,
  changes: Partial<Omit<AgentCall, "agent">> & { model?: string; args?: string[] } = {},
) {
  const { model, args, ...rest } = changes;
  const [root, cwd] = [scratchDirectory(onTestFinished), scratchDirectory(onTestFinished)];
  const executor = createLocalExecutor({ home: root, maxWorkers: 4, clock: systemClock });
  onTestFinished(() => executor.close());
  const agent = { name: driver.name, driver: driver.name, command, model, args };
  const events: Activity[] = [];
  const never = new AbortController().signal;
  const result = await executor.agent(
    { agent, prompt: "Go.", cwd, access: "write", timeoutMs: 100_000, ...rest },
    driver,
    {
      directory: join(root, "call"),
      env: { PATH: process.env.PATH, PWD: root },
      signal: never,
      deposed: never,
      assertOwner: () => Promise.resolve(),
      onActivity: (event) => events.push(event),
    },
  );
  return { ...result, events, cwd };
}
