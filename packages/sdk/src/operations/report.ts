import { z } from "zod";
import { defineOperation, runIdSchema } from "../operation.js";
import { reportNodes } from "../report/nodes.js";
import type { RunReport } from "../report/report.js";
import { reportSteps } from "../report/steps.js";

export const report = defineOperation({
  name: "report",
  description:
    "Give all about a run: each node or step with its outcome, cost, changed files, prompt, answer and patch.",
  input: z.strictObject({ id: runIdSchema }),
  async run(input, { runtime }): Promise<RunReport> {
    const view = await runtime.status(await runtime.resolve(input.id));
    return {
      ...view,
      ...(view.kind === "dag" ? await reportNodes(runtime, view.id) : await reportSteps(runtime, view)),
    };
  },
});
