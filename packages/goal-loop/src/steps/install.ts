import { DEFAULT_LIMITS, describeCommand, type StepSummary, type StepType } from "@dogged/core";
import { z } from "zod";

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
    const result = await attempt.command("setup", { command, cwd, timeoutMs, purpose: "setup" });
    if (result.outcome === "exited" && result.exitCode === 0) return { status: "succeeded" };
    const status = result.outcome === "cancelled" ? "cancelled" : "failed";
    return { status, message: `\`${command}\` ${describeCommand(result)}` };
  },
  summarize: ({ status, message }): StepSummary =>
    status === "failed" ? { status, category: "setup-failed", message } : { status },
};
