import { runCommandTask } from "@dogged/core";
import type { z } from "zod";
import type { Call, Halt, Outcome } from "../replay/call.js";
import type { Pass } from "../run/pass.js";
import { firstLine } from "../run/view.js";
import type { RunResult } from "../types.js";
import type { runSchema } from "./options.js";
import { factsOf, outcomeOfTask } from "./task.js";

export function commandCall(
  pass: Pass,
  command: string,
  { description, ...options }: z.output<typeof runSchema>,
): Call<RunResult> {
  const { env, timeout: timeoutMs, worktree: isolate } = options;
  const label = firstLine(pass.run.host.redact(description ?? command), 60);
  return {
    kind: "run",
    label,
    fields: { command, ...options },
    effort: "process",
    readsWorkspace: true,
    prepare: async () => ({
      writes: true,
      async perform({ step }): Promise<Outcome | Halt> {
        const result = await runCommandTask(pass.run, {
          step,
          label,
          command,
          env,
          timeoutMs,
          isolate,
          snapshot: true,
        });
        const { exitCode = null, stdout = "", stderr = "", truncated = false } = result.command ?? {};
        return outcomeOfTask(pass, result, { ...factsOf(result), exitCode, stdout, stderr, truncated });
      },
    }),
    read: ({ value }) => value as RunResult,
  };
}
