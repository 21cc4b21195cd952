import { changeSchema } from "@dogged/workspace";
import { z } from "zod";
import type { StepType } from "../contracts/step-type.js";
import { inWorkspaceTurn } from "../store/workspace-turn.js";

const inputSchema = z.object({
  /** Default: the run's workspace. */
  root: z.string().optional(),
  /** An earlier tree, for `changes`. */
  since: z.string().optional(),
});
const resultSchema = z.object({ tree: z.string(), changes: z.array(changeSchema) });

/** The name of the snapshot step with which a kind records the files before any work. Approvals are compared with it. */
export const START_STEP = "~start";

/** Records the workspace as it is now, never in the middle of a merge. */
export const snapshotStep: StepType<z.infer<typeof inputSchema>, z.infer<typeof resultSchema>> = {
  name: "snapshot",
  input: inputSchema,
  result: resultSchema,
  async run({ root, since }, attempt): Promise<z.infer<typeof resultSchema>> {
    const snapshots = attempt.snapshots(root);
    const { tree } = await inWorkspaceTurn(snapshots.root, () => snapshots.take());
    return { tree, changes: since === undefined ? [] : await snapshots.diff(since, tree) };
  },
};
