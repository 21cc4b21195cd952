import { type ApprovalTrees, approvalTrees, defineOperation, isActive, type Runtime, runIdSchema } from "@dogged/core";
import { DoggedError, PROGRAM } from "@dogged/errors";
import { z } from "zod";

/** The snapshots of the approval that `node` waits for. `undefined` if it is bound to no files. */
export async function treesToApprove(runtime: Runtime, id: string, node: string): Promise<ApprovalTrees | undefined> {
  const { status, overview } = await runtime.status(id);
  const request = overview.approvals.find((approval) => approval.node === node);
  if (request) return approvalTrees(runtime.host, id, request, !isActive(status));
  throw new DoggedError("no-approval-pending", `No node ${JSON.stringify(node)} in run ${id} awaits approval.`, {
    hint: `${PROGRAM} status ${id}`,
  });
}

export const approval = defineOperation({
  name: "approval",
  description: "The snapshots that show what an approval covers, and what has changed since it was last shown.",
  input: z.strictObject({ id: runIdSchema, node: z.string().min(1) }),
  runField: "id",
  readOnly: true,
  callers: ["person", "page"],
  command: false,
  run: async ({ id, node }, { runtime }) => ({ trees: await treesToApprove(runtime, id, node) }),
});
