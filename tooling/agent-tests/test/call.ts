import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { type Activity, type AgentCall, type AgentChoice, createLocalExecutor } from "@dogged/core";
import { systemClock } from "@dogged/system";
import { onTestFinished } from "vitest";
import type { Sandbox } from "../src/index.js";
import type { Subject } from "./subjects.js";

export type Changes = Partial<Omit<AgentCall, "agent">> & { agent?: Partial<AgentChoice> };

/** Makes one call of the real agent through the local executor. */
export async function call({ agent, driver }: Subject, { root, project, env }: Sandbox, changes: Changes = {}) {
  const executor = createLocalExecutor({ home: join(root, "dogged"), maxWorkers: 1, clock: systemClock });
  const testEnded = new AbortController();
  const events: Activity[] = [];
  const usual = { prompt: "Do the task.", cwd: project, access: "write", timeoutMs: 240_000 } as const;
  const result = executor
    .agent({ ...usual, ...changes, agent: { ...agent, ...changes.agent } }, driver, {
      directory: join(root, "dogged", randomUUID()),
      env,
      signal: testEnded.signal,
      deposed: new AbortController().signal,
      assertOwner: () => Promise.resolve(),
      onActivity: (event) => events.push(event),
    })
    .finally(() => executor.close());
  onTestFinished(async () => {
    testEnded.abort();
    await result;
  });
  return { ...(await result), events };
}
