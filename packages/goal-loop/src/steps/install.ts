import { DEFAULT_LIMITS, describeCommand, pathsBetween, type StepSummary, type StepType } from "@dogged/core";
import { z } from "zod";
import { listPaths } from "../machine/wording.js";

const inputSchema = z.object({ command: z.string(), cwd: z.string() });
const resultSchema = z.object({
  status: z.enum(["succeeded", "failed", "cancelled"]),
  message: z.string().optional(),
});
type Installed = z.infer<typeof resultSchema>;

/** Installs the dependencies of a checkout that has none yet, such as a fresh clone. */
export const installStep: StepType<z.infer<typeof inputSchema>, Installed> = {
  name: "goal-install",
  input: inputSchema,
  result: resultSchema,
  async run({ command, cwd }, attempt): Promise<Installed> {
    const timeoutMs = attempt.limits.checkTimeoutMs ?? DEFAULT_LIMITS.checkTimeoutMs;
    const snapshots = attempt.snapshots(cwd);
    const before = await attempt.once("before", z.string(), async () => (await snapshots.take()).tree);
    const result = await attempt.command("setup", { command, cwd, timeoutMs, purpose: "setup" });
    const changed = await pathsBetween(snapshots, before, (await snapshots.take()).tree);
    // The goal starts from the files as the install leaves them, so no diff will show these.
    if (changed.length > 0) attempt.host.warn(`\`${command}\` has changed ${listPaths(changed)}.`);
    if (result.outcome === "exited" && result.exitCode === 0) return { status: "succeeded" };
    // An install that a crash has cut off leaves half of the dependencies, so it is repeated.
    const mayRetry = attempt.attempt < (attempt.limits.maxFailures ?? DEFAULT_LIMITS.maxFailures);
    const status = result.outcome === "cancelled" || (result.outcome === "lost" && mayRetry) ? "cancelled" : "failed";
    return { status, message: `\`${command}\` ${describeCommand(result)}` };
  },
  summarize: ({ status, message }): StepSummary =>
    status === "failed" ? { status, category: "setup-failed", message } : { status },
};
