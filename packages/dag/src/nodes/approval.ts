import {
  type ApprovalEvent,
  approvalStanding,
  clip,
  type NodeContext,
  type NodeKind,
  type NodeResult,
  type PreparedNode,
  topRunId,
} from "@dogged/core";
import { z } from "zod";
import { duration, text } from "../file/fields.js";
import { freshTree } from "../run/snapshot.js";

const fields = z.object({
  approval: text.describe("What a person is asked. It may hold templates."),
  expires: duration.optional().describe("How long the request stands before the node fails."),
});
type Spec = z.infer<typeof fields>;

const LONGEST_MESSAGE = 20_000;

/** Looks at the files, asks if they are not those that were shown, and gives a result once there is a decision. */
async function decided({ approval: question, expires }: Spec, node: NodeContext): Promise<NodeResult | undefined> {
  const { run, id } = node;
  const record = (event: ApprovalEvent): void => run.record(event);
  const tree = await node.withWorkspace("read", () => freshTree(run, node.stepName("tree")));
  const { approval } = node;
  const now = run.host.clock.now();
  if (node.signal.aborted) return { status: "failed", reason: "cancelled", message: "It was cancelled." };
  const standing = approvalStanding(approval, { tree, now });
  const output = approval?.comment ?? "";
  if (standing === "approved") return { status: "succeeded", output, before: tree, after: tree };
  if (standing === "rejected") {
    return {
      status: "failed",
      reason: "rejected",
      message: output ? `Rejected: ${output}` : "It was rejected.",
      output,
      permanent: true,
    };
  }
  if (standing === "expired") {
    if (approval?.status === "pending") record({ type: "approval.decided", node: id, decision: "expired" });
    return { status: "failed", reason: "expired", message: "Nobody approved it in time.", permanent: true };
  }
  if (standing === "ask") {
    const again = approval?.status === "approved" ? "The files have changed since this was approved. " : "";
    const message = clip(run.host.redact(again + node.render(question)), LONGEST_MESSAGE);
    const lasts = expires ?? node.timeoutMs;
    const expiresAt = approval?.status === "pending" ? approval.expiresAt : lasts && now + lasts;
    record({ type: "approval.requested", node: id, message, tree, expiresAt });
  }
  return undefined;
}

export const approvalKind: NodeKind<Spec, Spec> = {
  name: "approval",
  fields,
  prepare(spec, site): PreparedNode<Spec> {
    site.template(["approval"], spec.approval);
    return { spec, workspace: "read", passive: true };
  },
  async run(spec, node): Promise<NodeResult> {
    // One more look when the run has gone idle, so that it stops with a request for the files as they then are.
    for (let idle = false; ; idle = !(await node.nextCommand())) {
      const result = await decided(spec, node);
      if (result) return result;
      if (!idle) continue;
      const id = topRunId(node.run.state.id);
      const message = `${node.id}: ${node.approval?.message}`;
      const hint = `dogged approve ${id} ${node.id}, or dogged reject ${id} ${node.id}`;
      return { status: "waiting", outcome: { status: "awaiting-approval", reason: "approval", message, hint } };
    }
  },
};
